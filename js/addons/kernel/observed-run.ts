import type { WorldState } from '../../core/extension.js';
import type { KernelRun } from '../../core/types/kernel-run.js';

/** What runs a kernel or a compiled system, as Wasm or as JavaScript. */
export interface SystemRunner {
  run(world: WorldState, uniforms: Float64Array, threads: number, changeDetection: unknown): unknown;
  /** What the latest run went over. */
  describeRun(): Pick<KernelRun, 'terms' | 'matches'>;
  dispose(): void;
}

/** Runs a system, and times it if an inspector is open on the world. `kernel` is the object that users hold. */
export function observedRun(
  kernel: object,
  runner: SystemRunner,
  world: WorldState,
  uniforms: Float64Array,
  threads: number,
  changeDetection: unknown,
): unknown {
  const { onKernelRun } = world;
  if (onKernelRun === undefined) return runner.run(world, uniforms, threads, changeDetection);
  const start = performance.now();
  const result = runner.run(world, uniforms, threads, changeDetection);
  const milliseconds = performance.now() - start;
  const { terms, matches } = runner.describeRun();
  onKernelRun({ kernel, terms, matches, threads, milliseconds });
  return result;
}
