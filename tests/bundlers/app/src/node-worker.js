import { Worker } from 'node:worker_threads';

export const makeWorker = () => new Worker('./src/jobs.js');
