import { workerSource } from '../../wasm-build/generated/engine.js';

/** Whether the engine runs on Node's threads. This is the glue's own test, so a DOM shim fools neither. */
export function isNode(): boolean {
  const host = (globalThis as { process?: { versions?: { node?: string }; type?: string } }).process;
  return Boolean(host?.versions?.node) && host?.type !== 'renderer';
}

/** Loads one of Node's own modules, with no import for a bundler to trip over. */
export function nodeRequire(name: string): unknown {
  return process.getBuiltinModule(name);
}

/** What has become of the workers that the engine asked for. */
export const launches = {
  count: 0,
  /** When the last one was asked for, by `performance.now()`. */
  lastAt: 0,
  /** The first thing that went wrong, if anything did. */
  failure: undefined as string | undefined,
};

function recordFailure(cause: unknown): void {
  // A worker that a Content Security Policy blocks gives an event with no message.
  const message = (cause as { message?: unknown } | null | undefined)?.message;
  launches.failure ??= typeof message === 'string' && message ? message : 'its script was not loaded';
}

let scriptUrl: string | undefined;

/**
 * Stands in for `Worker` inside the glue, and starts the glue's own text instead of a script URL.
 * It never throws, since the glue calls it from inside `pthread_create`, and it keeps errors from the glue,
 * which would rethrow them as uncaught. To the pool, a worker that fails is one that never arrives.
 */
export class PoolWorker {
  /** Set by the glue. */
  onmessage?: (event: { data: unknown }) => void;
  #worker?: { postMessage(message: unknown): void; terminate(): unknown };

  constructor(_script: unknown, options: object) {
    launches.count++;
    launches.lastAt = performance.now();
    try {
      this.#worker = isNode() ? this.#startInNode(options) : this.#startInBrowser(options);
    } catch (cause) {
      recordFailure(cause);
    }
  }

  #startInNode(options: object) {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    // Inherited flags such as --input-type=module would change how the text is read.
    const worker = new Worker(workerSource, { ...options, eval: true, execArgv: [] });
    worker.on('message', (data: unknown) => this.onmessage?.({ data }));
    worker.on('error', recordFailure);
    // Last, because adding a message listener makes a worker hold the process again.
    worker.unref();
    return worker;
  }

  #startInBrowser(options: object) {
    scriptUrl ??= URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
    const worker = new Worker(scriptUrl, options);
    worker.onmessage = (event) => this.onmessage?.(event);
    worker.onerror = (event) => {
      event.preventDefault();
      recordFailure(event);
    };
    return worker;
  }

  postMessage(message: unknown): void {
    try {
      this.#worker?.postMessage(message);
    } catch (cause) {
      recordFailure(cause);
    }
  }

  terminate(): void {
    this.#worker?.terminate();
  }

  /** The glue calls this in Node. The constructor has already attached the listeners. */
  on(): void {}

  /** The glue calls this in Node. The constructor has already let go of the process. */
  unref(): void {}
}
