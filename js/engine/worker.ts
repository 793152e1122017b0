import { workerSource } from '../../wasm-build/generated/engine.js';

/** Loads one of Node's own modules, with no import for a bundler to trip over. */
export function nodeRequire(name: string): unknown {
  return process.getBuiltinModule(name);
}

/** Stands in for `Worker` inside the glue: starts the glue's own text instead of a script URL. */
export function PoolWorker(_script: unknown, options: object): unknown {
  if (typeof process === 'object' && typeof process.getBuiltinModule === 'function') {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    return new Worker(workerSource, { ...options, eval: true, execArgv: [] });
  }
  return new Worker(URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' })), options);
}
