import { makeWorker } from './src/node-worker.js';
import { scenario } from './src/scenario.js';

console.log(JSON.stringify(await scenario(makeWorker)));
