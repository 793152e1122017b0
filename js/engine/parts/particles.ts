import { engine } from '../module.js';

/** The exports named `particles_*`. */
export function particlesExports(): WebAssembly.Exports {
  return engine().exports;
}
