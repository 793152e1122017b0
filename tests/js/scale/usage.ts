import { runtimeInfo } from 'parvi';

/** Bytes in use: in the engine, and in JavaScript's heap and array buffers. */
export interface Usage {
  engine: number;
  js: number;
}

/** Lets finalizers run first, and collects what they let go of. */
export async function usage(): Promise<Usage> {
  for (let pass = 0; pass < 2; pass++) {
    await new Promise((resolve) => setTimeout(resolve));
    globalThis.gc!();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return { engine: runtimeInfo().heapBytes, js: heapUsed + arrayBuffers };
}

/** How many more bytes are in use after `work` than before. */
export async function growthOver(work: () => unknown): Promise<Usage> {
  const before = await usage();
  work();
  const after = await usage();
  return { engine: after.engine - before.engine, js: after.js - before.js };
}
