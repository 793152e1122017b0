// The workers' script. It imports the traits as types only, so it loads no engine.
import { serve } from 'parvi/worker';
import { steer } from './flock.js';

export const jobs = serve({ steer });
