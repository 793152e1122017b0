import { engine } from '../module.js';

/** The exports named `kernel_*`. */
export function kernelExports(): WebAssembly.Exports {
  return engine().exports;
}
