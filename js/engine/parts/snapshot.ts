import { engine } from '../module.js';

/** The exports named `snapshot_*`. */
export function snapshotExports(): WebAssembly.Exports {
  return engine().exports;
}
