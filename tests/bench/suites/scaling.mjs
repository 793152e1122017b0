import assert from 'node:assert/strict';

/** @typedef {{ work: string }} Case */
/** @typedef {import('../harness/suite.mjs').Trial} Trial */

/**
 * Each takes a scale, 1 or 10, and gives a trial whose cost for an item should not depend on it.
 * @type {Record<string, (api: typeof import('parvi'), scale: number) => Trial>}
 */
const workloads = {
  queries({ createWorld, trait }, scale) {
    const world = createWorld();
    const Tag = trait();
    const others = Array.from({ length: 1000 }, () => trait());
    const entities = others.map((other) => world.spawn(other));
    for (const other of others.slice(0, scale === 1 ? 1 : 1000)) world.query(Tag, other);
    return {
      items: entities.length,
      run() {
        for (const entity of entities) entity.add(Tag);
        for (const entity of entities) entity.remove(Tag);
      },
      check() {
        entities[0].add(Tag);
        assert.equal(world.query(Tag, others[0]).length, 1);
        entities[0].remove(Tag);
      },
    };
  },

  largeCalls: (api, scale) => workloads.calls(api, scale * 10),

  calls({ createWorld, trait, types }, scale) {
    const world = createWorld();
    const [Position, Tag] = [trait({ x: types.f32(), y: types.f32() }), trait()];
    return batch(10_000 * scale, (count) => {
      for (let i = 0; i < count; i++) world.spawn(Position);
      for (const entity of world.query(Position)) entity.add(Tag);
      const tagged = world.query(Position, Tag);
      for (const entity of tagged) entity.destroy();
      return tagged.length - world.query(Position).length;
    });
  },

  bulk({ createWorld, query, trait, types }, scale) {
    const world = createWorld();
    const [Position, Tag] = [trait({ x: types.f32(), y: types.f32() }), trait()];
    return batch(100_000 * scale, (count) => {
      world.addMany(world.spawnMany(count, Position), Tag);
      const tagged = query(world, [Position, Tag]);
      world.destroyMany(tagged);
      return tagged.length - query(world, [Position]).length;
    });
  },

  children({ createWorld, query, relation }, scale) {
    const world = createWorld();
    const ChildOf = relation({ exclusive: true, autoDestroy: 'orphan' });
    return batch(100_000 * scale, (count) => {
      const parent = world.spawn();
      world.spawnMany(count, ChildOf(parent));
      const children = query(world, [ChildOf('*')]).length;
      parent.destroy();
      return children - query(world, []).length;
    });
  },
};

/**
 * @param {number} count
 * @param {(count: number) => number} work Returns how many entities came and went.
 * @returns {Trial}
 */
function batch(count, work) {
  const run = () => assert.equal(work(count), count);
  return { items: count, run, check: run };
}

/** @type {(scale: number) => (params: Case) => Promise<Trial>} */
const at =
  (scale) =>
  async ({ work }) =>
    workloads[work](await import('parvi'), scale);

/** @type {import('../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'the same work at two scales; an item is an entity',
  cases: [
    { name: 'add and remove: 1, 1,000 queries', work: 'queries' },
    { name: 'spawn, add, destroy: 10k, 100k', work: 'calls' },
    { name: 'the same: 100k, 1M', work: 'largeCalls' },
    { name: 'the same in bulk: 100k, 1M', work: 'bulk' },
    { name: 'children of a dying parent: 100k, 1M', work: 'children' },
  ],
  contenders: { small: at(1), large: at(10) },
  ratios: [{ label: 'cost of an item, large over small', of: 'small', over: 'large', atMost: 1.5 }],
};
