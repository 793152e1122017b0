/** One of Node's own modules, with no import for a bundler to trip over. `undefined` in a browser. */
export function nodeModule<Module>(name: string): Module | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  return process?.getBuiltinModule?.(name) as Module | undefined;
}

/** How many cores the device has. */
export function coreCount(): number {
  const os = nodeModule<{ availableParallelism(): number }>('node:os');
  return os?.availableParallelism() ?? (navigator.hardwareConcurrency || 1);
}
