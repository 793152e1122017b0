/** One finished run of a kernel or a compiled system, as `parvi/inspector` hears of it. */
export interface KernelRun {
  /** The object that users hold. A compiled system's has `isCompiled` and `reason`. */
  readonly kernel: object;
  readonly terms: readonly unknown[];
  readonly matches: number;
  /** How many it was allowed. A small job uses fewer. */
  readonly threads: number;
  readonly milliseconds: number;
}
