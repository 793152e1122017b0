import { serve } from 'parvi/worker';
import { pull } from './system.mjs';

export const jobs = serve({ pull });
