// The five workloads of noctjs/ecs-benchmark, apart from any library: who exists, and what a run must do.
import { expectSame } from '../../harness/expect.mjs';

/** @typedef {'packed_5' | 'simple_iter' | 'frag_iter' | 'entity_cycle' | 'add_remove'} WorkloadName */
/** @typedef {Record<string, number>} Values One entity's value for each of its components. */

/**
 * @typedef {object} Workload
 * @property {string[][]} kinds The components of each kind of entity.
 * @property {number} each How many entities there are of each kind, at the small size.
 * @property {(values: Values) => void} [step] What a run does to an entity. Without it, a run makes and undoes
 *   one B for each entity.
 */

/**
 * One library's world. Every component holds one 32-bit integer. Only the workloads are timed.
 * @template [Entity=any]
 * @typedef {object} Scene
 * @property {(components: string[]) => Entity} spawn
 * @property {(entity: Entity, component: string) => number | undefined} get
 * @property {(entity: Entity, component: string, value: number) => void} set
 * @property {(component: string) => number} count
 * @property {Record<WorkloadName, () => () => number | void>} workloads Each is set up once the entities exist.
 *   A run of the last two returns how many entities with B it found.
 */

/** @typedef {(components: string[], capacity: number) => Scene} MakeScene */

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** @type {(values: Values, ...names: string[]) => void} */
function double(values, ...names) {
  for (const name of names) if (name in values) values[name] *= 2;
}

/** @type {(values: Values, a: string, b: string) => void} */
function swap(values, a, b) {
  if (a in values && b in values) [values[a], values[b]] = [values[b], values[a]];
}

/** @type {Record<WorkloadName, Workload>} */
export const workloads = {
  packed_5: { kinds: [[...'ABCDE']], each: 1000, step: (values) => double(values, ...'ABCDE') },
  simple_iter: {
    kinds: [[...'AB'], [...'ABC'], [...'ABCD'], [...'ABCE']],
    each: 1000,
    step(values) {
      swap(values, 'A', 'B');
      swap(values, 'C', 'D');
      swap(values, 'C', 'E');
    },
  },
  frag_iter: {
    kinds: LETTERS.map((letter) => [letter, 'Data']),
    each: 100,
    step: (values) => double(values, 'Data', 'Z'),
  },
  entity_cycle: { kinds: [['A']], each: 1000 },
  add_remove: { kinds: [['A']], each: 1000 },
};

/**
 * Doubling wraps every value to 0 within 32 runs, so a check starts from values of its own.
 * @param {Scene} scene
 * @param {{ entity: unknown, kind: string[] }[]} population
 * @param {() => unknown} run
 * @param {(values: Values) => void} step
 */
function checkValues(scene, population, run, step) {
  /** @type {(kind: string[], index: number) => Values} */
  const start = (kind, index) => Object.fromEntries(kind.map((name, n) => [name, index * 5 + n + 1]));
  population.forEach(({ entity, kind }, index) => {
    const values = start(kind, index);
    for (const name of kind) scene.set(entity, name, values[name]);
  });
  run();
  population.forEach(({ entity, kind }, index) => {
    const values = start(kind, index);
    step(values);
    for (const name of kind) {
      expectSame(scene.get(entity, name), values[name], name);
      // Else they would outgrow V8's small integers on the way, and slow the libraries that keep plain numbers.
      scene.set(entity, name, 0);
    }
  });
}

/**
 * @param {MakeScene} makeScene
 * @param {WorkloadName} name
 * @param {number} scale
 * @returns {import('../../harness/suite.mjs').Trial}
 */
export function trial(makeScene, name, scale) {
  const { kinds, each, step } = workloads[name];
  const items = kinds.length * each * scale;
  const capacity = (name === 'entity_cycle' ? 2 * items : items) + 1;
  const scene = makeScene([...new Set([...kinds.flat(), 'B'])], capacity);
  const population = kinds.flatMap((kind) =>
    Array.from({ length: each * scale }, () => ({ entity: scene.spawn(kind), kind })),
  );
  const run = scene.workloads[name]();
  if (step) return { items, run, check: () => checkValues(scene, population, run, step) };
  return {
    items,
    run: () => expectSame(run(), items, 'the number with B in a run'),
    check() {
      expectSame(scene.count('A'), items, 'the number with A');
      expectSame(scene.count('B'), 0, 'the number with B');
    },
  };
}

/**
 * @template Component
 * @param {string[]} names
 * @param {() => Component} make
 * @returns {Record<string, Component>}
 */
export function byName(names, make) {
  return Object.fromEntries(names.map((name) => [name, make()]));
}
