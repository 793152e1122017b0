// The inner loops of every library that keeps a component in a TypedArray and lists entities by id.

/** @typedef {(ids: ArrayLike<number>) => void} Loop */

let copies = 0;

/**
 * Compiles a function anew, as if it had been written out once more. V8 treats what a function closes over as
 * constant only while it is the one closure of its source, and that takes up to 40% off these loops.
 * @template {Function} Make
 * @param {Make} make It must use nothing from outside itself.
 * @returns {Make}
 */
function writtenOut(make) {
  // eslint-disable-next-line @typescript-eslint/no-implied-eval
  return new Function(`return ${String(make)} // ${copies++}`)();
}

/** @type {(values: Int32Array) => Loop} */
const doubleLoop = (values) => (ids) => {
  for (let i = 0, count = ids.length; i < count; i++) values[ids[i]] *= 2;
};

/** @type {(a: Int32Array, b: Int32Array) => Loop} */
const swapLoop = (a, b) => (ids) => {
  for (let i = 0, count = ids.length; i < count; i++) {
    const id = ids[i];
    const value = a[id];
    a[id] = b[id];
    b[id] = value;
  }
};

/**
 * The three workloads that only iterate.
 * @param {(name: string) => () => void} doubling Makes the system for a component.
 * @param {(a: string, b: string) => () => void} swapping Makes the system for two.
 */
export function iterations(doubling, swapping) {
  return {
    packed_5: () => inOrder([...'ABCDE'].map(doubling)),
    simple_iter: () => inOrder([swapping('A', 'B'), swapping('C', 'D'), swapping('C', 'E')]),
    frag_iter: () => inOrder(['Data', 'Z'].map(doubling)),
  };
}

/**
 * The same, with the loops above.
 * @param {(name: string) => Int32Array} column
 * @param {(kind: string[], loop: Loop) => () => void} system Makes a system that loops over who has all of `kind`.
 */
export function columnIterations(column, system) {
  return iterations(
    (name) => system([name], writtenOut(doubleLoop)(column(name))),
    (a, b) => system([a, b], writtenOut(swapLoop)(column(a), column(b))),
  );
}

/** @type {(systems: (() => void)[]) => () => void} */
const inOrder = (systems) => () => {
  for (let i = 0; i < systems.length; i++) systems[i]();
};
