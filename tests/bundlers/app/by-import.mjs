import { scenario } from './src/scenario.js';

console.log(JSON.stringify(await scenario()));
