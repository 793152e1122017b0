import { createWorld, getEntity, getStore, Not, Or, relation, trait, types, type World } from 'parvi';
import { describe, expect, onTestFinished, test } from 'vitest';
import { existingStore } from '../../../../js/addons/inspector/read/components.js';
import { selectIds, type Term } from '../../../../js/addons/inspector/read/filter.js';
import { Hierarchy } from '../../../../js/addons/inspector/read/hierarchy.js';
import { summarise } from '../../../../js/addons/inspector/read/histogram.js';
import { numericFieldsOf } from '../../../../js/addons/inspector/read/numeric-fields.js';
import { Scan, type Steps } from '../../../../js/addons/inspector/read/scan.js';
import { TreeRows } from '../../../../js/addons/inspector/read/tree-rows.js';
import { definitionOf, stateOf } from '../../../../js/core/extension.js';

function newWorld(): World {
  const world = createWorld();
  onTestFinished(() => world.destroy());
  return world;
}

function finish<Result>(steps: Steps<Result>, between?: () => void): Result {
  for (let next = steps.next(); ; next = steps.next()) {
    if (next.done) return next.value;
    between?.();
  }
}

/** Whole numbers below a bound, the same on every run. */
function randomFrom(seed: number): (bound: number) => number {
  return (bound) => (((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound) | 0;
}

const stateIn = (world: World) => stateOf(world, 'a test');
const term = (mode: Term['mode'], component: unknown, target?: number): Term => ({
  mode,
  definition: definitionOf(component)!,
  target,
});
const fieldsOf = (world: World, component: unknown) =>
  numericFieldsOf(existingStore(stateIn(world), definitionOf(component)!)!);

describe('a filter', () => {
  test("finds what the world's own query does, and indexes it like a list", () => {
    const [A, B, C, D, Likes] = [trait(), trait(), trait(), trait(), relation()];
    const [world, random] = [newWorld(), randomFrom(1)];
    const [liked, other] = [world.spawn(), world.spawn()];
    const parts = [A, B, C, Likes(other), Likes(liked)];
    for (let i = 0; i < 70_000; i++)
      world.spawn(...parts.filter(() => random(i % 9000 < 5000 ? 2 : 200) === 0));
    for (let id = 3; id < 70_000; id += 1 + random(9)) getEntity(world, id)!.destroy();

    for (const [terms, query] of [
      [
        [term('with', A), term('without', B), term('without', D)],
        [A, Not(B, D)],
      ],
      [
        [term('any', A), term('any', B), term('with', Likes)],
        [Or(A, B), Likes('*')],
      ],
      [
        [term('with', Likes, liked.id()), term('with', C)],
        [Likes(liked), C],
      ],
    ] as const) {
      const ids = finish(selectIds(stateIn(world), terms));
      const expected = world.query(...query).map((entity) => entity.id());
      expect(expected.length).toBeGreaterThan(1000);
      expect(ids.first(Infinity)).toEqual(expected);
      expect(expected.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
      expect(ids.indexOf(0)).toBe(-1);
    }
  });

  test('reads the new columns when the world grows between two steps', () => {
    const Size = trait({ value: types.f32(NaN) });
    const world = newWorld();
    world.spawnMany(8000, Size);
    const terms: Term[] = [{ mode: 'with', field: fieldsOf(world, Size)[0], wanted: 'NaN' }];
    const ids = finish(selectIds(stateIn(world), terms), () => {
      world.spawnMany(20_000, Size({ value: 0 }));
      getStore(world, Size).value[8000] = 1;
    });
    expect([ids.count, ids.has(8000)]).toEqual([7999, false]);
  });

  test('starts over when the world is reset in the middle of a pass', () => {
    const world = newWorld();
    world.spawnMany(100_000);
    const scan = new Scan(stateIn(world), () => selectIds(stateIn(world), []));
    while (!scan.step());
    expect([scan.step(), scan.latest?.count]).toEqual([false, 100_001]);
    world.reset();
    expect(scan.latest).toBeUndefined();
    while (!scan.step());
    expect(scan.latest?.count).toBe(1);
  });
});

describe('a tree', () => {
  const Parent = relation({ exclusive: true });
  const treeOf = (world: World, tree = new Hierarchy()) =>
    finish(tree.fill(stateIn(world), definitionOf(Parent)!, []));

  test('has the rows of a plain walk, whichever entities are open', () => {
    const [world, random] = [newWorld(), randomFrom(2)];
    const entities = Array.from({ length: 9000 }, () => world.spawn());
    const reused = new Hierarchy();
    for (let round = 0; round < 2; round++) {
      // Parents have higher ids than their children in the first round, and lower ones in the second.
      entities.reverse().forEach((entity, i) => {
        entity.remove(Parent('*'));
        if (i > 20) entity.add(Parent(entities[random(i)]));
      });
      const open = new Set(entities.filter(() => random(4) > 0).map(Number));
      const walk = (ids: number[], level: number): number[][] =>
        ids.flatMap((id) => {
          const children = open.has(id) ? world.query(Parent(getEntity(world, id)!)).map(Number) : [];
          return [[id, level], ...walk(children, level + 1)];
        });
      const expected = walk([0, ...world.query(Not(Parent)).map(Number)], 1);
      const rows = new TreeRows(treeOf(world, reused), open);
      const found = Array.from({ length: rows.count }, (_, index) => rows.at(index));
      expect(found.map(({ id, level }) => [id, level])).toEqual(expected);
      expect(expected.filter(([id], index) => rows.indexOf(id) !== index)).toEqual([]);
    }
  });

  test('shows each entity of a long cycle once', () => {
    const world = newWorld();
    const ring = Array.from({ length: 20_000 }, () => world.spawn());
    ring.forEach((entity, i) => entity.add(Parent(ring[(i + 1) % ring.length])));
    const rows = new TreeRows(treeOf(world), new Set(ring.map(Number)));
    expect([rows.count, rows.at(20_000).level]).toEqual([20_001, 20_000]);
  });
});

describe('a histogram', () => {
  test.for([
    ['tenths', Array.from({ length: 31 }, (_, i) => (i - 10) / 10)],
    ['one value', [0.3, 0.3]],
    ['zeros', [0, -0]],
    ['neighbouring doubles', [1, 1 + Number.EPSILON]],
    ['the smallest doubles', [Number.MIN_VALUE, -Number.MIN_VALUE]],
    ['the largest doubles', [-Number.MAX_VALUE, 0, Number.MAX_VALUE]],
    ['large whole numbers', [2 ** 60, 2 ** 60 + 1024]],
  ] as const)('of %s has bins that agree with the filter for each', ([, values]) => {
    const Sample = trait({ value: types.f64() });
    const world = newWorld();
    for (const value of [...values, NaN, Infinity]) world.spawn(Sample({ value }));
    const [field] = fieldsOf(world, Sample);
    const { edges, bins, ...summary } = finish(summarise(stateIn(world), field));
    expect(summary).toMatchObject({ finite: values.length, infinite: 1, nanIds: [values.length + 1] });
    expect(bins.length).toBeLessThan(44);
    expect(bins.reduce((a, b) => a + b)).toBe(values.length);
    const inBin = (i: number): Term[] => [{ mode: 'with', field, wanted: [edges[i], edges[i + 1]] }];
    expect(bins.map((_, i) => finish(selectIds(stateIn(world), inBin(i))).count)).toEqual(bins);
  });

  test('reaches the numbers of plain traits, of objects and of every pair', () => {
    const Stats = trait({ name: '', level: 3, spot: () => ({ at: [4, 5] }) });
    const Owes = relation({ store: { sum: 0 } });
    const Big = trait({ n: types.i64(7n), isSet: types.bool(), aim: types.ref() });
    const world = newWorld();
    world.spawn(Stats, Big, Owes(world.spawn(), { sum: 10 }), Owes(world.spawn(), { sum: 30 }));
    const sums = [Stats, Owes, Big]
      .flatMap((component) => fieldsOf(world, component))
      .map((field) => [field.name, finish(summarise(stateIn(world), field)).sum]);
    expect(Object.fromEntries(sums)).toEqual({ level: 3, 'spot.at[0]': 4, 'spot.at[1]': 5, sum: 40, n: 7 });
  });
});
