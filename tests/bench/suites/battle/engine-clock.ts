type Exports = Record<string, unknown>;

/**
 * Times every call from JavaScript into WebAssembly that is instantiated from now on. Calls between two modules
 * get the functions themselves, so they cost what they always do.
 * @returns A function that gives the milliseconds so far.
 */
export function startEngineClock(): () => number {
  const { Instance } = WebAssembly;
  const originals = new Map<unknown, unknown>();
  let [total, depth] = [0, 0];

  const timed = (call: unknown): unknown => {
    if (typeof call !== 'function') return call;
    const wrapper = (...args: unknown[]): unknown => {
      const start = performance.now();
      depth++;
      try {
        return call(...args);
      } finally {
        if (--depth === 0) total += performance.now() - start;
      }
    };
    originals.set(wrapper, call);
    return wrapper;
  };
  const mapped = (values: object, map: (value: unknown) => unknown): Exports =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, map(value)]));

  function TimedInstance(module: WebAssembly.Module, imports: object = {}): { exports: Exports } {
    const plain = mapped(imports, (group) => mapped(group as object, (it) => originals.get(it) ?? it));
    const { exports } = new Instance(module, plain as WebAssembly.Imports);
    // Only the core, which alone imports from the system, is called from JavaScript.
    return { exports: 'wasi_snapshot_preview1' in imports ? mapped(exports, timed) : exports };
  }
  Object.assign(WebAssembly, { Instance: TimedInstance });
  return () => total;
}
