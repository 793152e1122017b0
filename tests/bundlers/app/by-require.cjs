/* eslint-disable @typescript-eslint/no-require-imports */
const { makeWorker } = require('./src/node-worker.js');
const { scenario } = require('./src/scenario.js');

// The scenario counts engines, so this one must be the same as its own.
require('parvi').createWorld().spawn();
void scenario(makeWorker).then((result) => console.log(JSON.stringify(result)));
