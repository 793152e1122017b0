import { engine } from './module.js';

/** The bytes in use in the engine's heap and arena. */
export function heapBytes(): number {
  return engine().module.bytesInUse();
}
