import assert from 'node:assert/strict';

/** @typedef {{ work: keyof ReturnType<typeof workloadsOf>, count: number }} Case */
/** @typedef {import('parvi').World} World */

/**
 * Each fills a new world with `count` items, queries and steps them, and returns how many came out right.
 * @param {typeof import('parvi')} api
 */
function workloadsOf({ createWorld, getStore, ordered, query, relation, trait, types }) {
  const Position = trait({ x: types.f32(1), y: types.f32(2) });
  const ChildOf = relation({ exclusive: true, autoDestroy: 'orphan' });
  const Children = ordered(ChildOf);
  const traits = Array.from({ length: 10_000 }, () => trait());

  /** @type {(world: World, ids?: Uint32Array) => number} */
  const step = (world, ids = query(world, [Position])) => {
    const { x, y } = getStore(world, Position);
    let right = 0;
    for (let i = 0; i < ids.length; i++) right += Number((x[ids[i]] += y[ids[i]]) === 3);
    return right;
  };

  /** @type {(empty: (world: World, children: import('parvi').Entity[]) => void) => Workload} */
  const orderedChildren = (empty) => (world, count) => {
    const parent = world.spawn(Children);
    world.spawnMany(count, ChildOf(parent));
    const list = parent.get(Children) ?? [];
    const children = [...list];
    empty(world, children);
    return children.length - list.length;
  };

  /** @typedef {(world: World, count: number) => number} Workload */
  /** @satisfies {Record<string, Workload>} */
  const workloads = {
    atOnce(world, count) {
      world.spawnMany(count, Position);
      return step(world);
    },
    inBatches(world, count) {
      for (let spawned = 0; spawned < count; spawned += 10_000) world.spawnMany(10_000, Position);
      return step(world);
    },
    traits(world, count) {
      const used = traits.slice(0, count);
      for (const own of used) world.spawn(Position, own);
      return used.filter((own) => step(world, query(world, [Position, own])) === 1).length;
    },
    destroyAmongTraits(world, count) {
      const entities = traits.slice(0, count).map((own) => world.spawn(own));
      for (let round = 0; round < 10; round++) {
        for (let i = 0; i < count; i++) {
          entities[i].destroy();
          entities[i] = world.spawn(traits[i]);
        }
      }
      return query(world, []).length;
    },
    worlds(_, count) {
      const worlds = Array.from({ length: count }, () => createWorld());
      for (const world of worlds) world.spawnMany(100, Position);
      const right = worlds.filter((world) => step(world) === 100).length;
      for (const world of worlds) world.destroy();
      return right;
    },
    children(world, count) {
      const parent = world.spawn();
      world.spawnMany(count, Position, ChildOf(parent));
      return step(world, query(world, [Position, ChildOf(parent)]));
    },
    parents(world, count) {
      const parents = world.spawnMany(count);
      for (const parent of parents) world.spawnMany(3, Position, ChildOf(parent));
      return parents.filter((parent) => step(world, query(world, [Position, ChildOf(parent)])) === 3).length;
    },
    orderedInBulk: orderedChildren((world, children) => world.destroyMany(children)),
    orderedFromEnd: orderedChildren((_, children) => children.reverse().forEach((child) => child.destroy())),
    orderedFromStart: orderedChildren((_, children) => children.forEach((child) => child.destroy())),
  };
  return workloads;
}

/** @type {(divisor: number) => (params: Case) => Promise<import('../harness/suite.mjs').Trial>} */
const at = (divisor) => async (params) => {
  const api = await import('parvi');
  const workload = workloadsOf(api)[params.work];
  const count = params.count / divisor;
  const run = () => {
    const world = api.createWorld();
    assert.equal(workload(world, count), count);
    world.destroy();
  };
  // Every run checks its own work.
  return { items: count, run, check() {} };
};

/** @type {import('../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'a new world filled, queried, stepped and destroyed, at a tenth of a size and at that size',
  cases: [
    { name: '10M entities at once', work: 'atOnce', count: 10_000_000 },
    { name: '10M entities in batches', work: 'inBatches', count: 10_000_000 },
    { name: '10,000 traits', work: 'traits', count: 10_000 },
    { name: 'churn among 10,000 traits', work: 'destroyAmongTraits', count: 10_000 },
    { name: '1,000 worlds', work: 'worlds', count: 1000 },
    { name: '1M children of one parent', work: 'children', count: 1_000_000 },
    { name: '100,000 parents', work: 'parents', count: 100_000 },
    { name: '1M ordered children, destroyMany', work: 'orderedInBulk', count: 1_000_000 },
    { name: '1M ordered children, each from the end', work: 'orderedFromEnd', count: 1_000_000 },
    { name: '20,000 ordered children, each from the start', work: 'orderedFromStart', count: 20_000 },
  ],
  contenders: { tenth: at(10), full: at(1) },
  ratios: [{ label: 'cost of an item, full over tenth', of: 'tenth', over: 'full', atMost: 1.5 }],
};
