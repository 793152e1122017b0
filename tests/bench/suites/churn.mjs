import assert from 'node:assert/strict';
import { kootaApi, numericTrait } from '../harness/koota-api.mjs';

/** @typedef {{ isSpawning: boolean }} Case */
/** @typedef {import('../harness/suite.mjs').Trial} Trial */

const COUNT = 1000;

/**
 * Each pass returns how many entities its closing query found.
 * @param {() => number} fill
 * @param {() => number} empty
 * @returns {Trial}
 */
function twoPasses(fill, empty) {
  const run = () => {
    assert.equal(fill(), COUNT);
    assert.equal(empty(), 0);
  };
  return { items: COUNT, run, check: run };
}

/**
 * @param {'parvi' | 'koota'} library
 */
async function setUp(library) {
  const api = await kootaApi(library);
  const isBuffer = library === 'parvi';
  const [Position, Velocity] = [0, 1].map(() => numericTrait(api, { x: 0, y: 0 }, isBuffer));
  return { api, world: api.createWorld(), Position, Velocity, Tag: api.trait() };
}

/** @type {(library: 'parvi' | 'koota') => (params: Case) => Promise<Trial>} */
const handles =
  (library) =>
  async ({ isSpawning }) => {
    const { world, Position, Velocity, Tag } = await setUp(library);
    /** @type {readonly import('parvi').Entity[]} */
    let found = [];
    if (isSpawning) {
      return twoPasses(
        () => {
          for (let i = 0; i < COUNT; i++) world.spawn(Position, Velocity);
          return (found = world.query(Position, Velocity)).length;
        },
        () => {
          for (const entity of found) entity.destroy();
          return world.query(Position, Velocity).length;
        },
      );
    }
    const entities = Array.from({ length: COUNT }, () => world.spawn(Position));
    return twoPasses(
      () => {
        for (const entity of entities) entity.add(Tag);
        return world.query(Position, Tag).length;
      },
      () => {
        for (const entity of entities) entity.remove(Tag);
        return world.query(Position, Tag).length;
      },
    );
  };

/** @type {(params: Case) => Promise<Trial>} */
async function bulk({ isSpawning }) {
  const { api, world, Position, Velocity, Tag } = await setUp('parvi');
  if (isSpawning) {
    return twoPasses(
      () => {
        world.spawnMany(COUNT, Position, Velocity);
        return api.query(world, [Position, Velocity]).length;
      },
      () => {
        world.destroyMany(api.query(world, [Position, Velocity]));
        return api.query(world, [Position, Velocity]).length;
      },
    );
  }
  const ids = world.spawnMany(COUNT, Position);
  return twoPasses(
    () => {
      world.addMany(ids, Tag);
      return api.query(world, [Position, Tag]).length;
    },
    () => {
      world.removeMany(ids, Tag);
      return api.query(world, [Position, Tag]).length;
    },
  );
}

/** @type {(params: Case) => Promise<Trial>} */
async function bitecs({ isSpawning }) {
  const { addComponent, addEntity, createWorld, query, removeComponent, removeEntity } =
    await import('bitecs');
  const world = createWorld();
  const [Position, Velocity] = [0, 1].map(() => ({ x: new Float32Array(2048), y: new Float32Array(2048) }));
  const Tag = {};
  /** @type {Iterable<number> & { length: number }} */
  let found = [];
  if (isSpawning) {
    return twoPasses(
      () => {
        for (let i = 0; i < COUNT; i++) {
          const id = addEntity(world);
          addComponent(world, id, Position);
          addComponent(world, id, Velocity);
          Position.x[id] = Position.y[id] = Velocity.x[id] = Velocity.y[id] = 0;
        }
        return (found = query(world, [Position, Velocity])).length;
      },
      () => {
        for (const id of found) removeEntity(world, id);
        return query(world, [Position, Velocity]).length;
      },
    );
  }
  const ids = Array.from({ length: COUNT }, () => addEntity(world));
  for (const id of ids) addComponent(world, id, Position);
  return twoPasses(
    () => {
      for (const id of ids) addComponent(world, id, Tag);
      return query(world, [Position, Tag]).length;
    },
    () => {
      for (const id of ids) removeComponent(world, id, Tag);
      return query(world, [Position, Tag]).length;
    },
  );
}

/** @type {import('../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'two passes over 1,000 entities, with a query after each; an item is an entity',
  cases: [
    { name: 'spawn with two traits, destroy', isSpawning: true },
    { name: 'add a tag, remove it', isSpawning: false },
  ],
  contenders: { parvi: handles('parvi'), 'parvi, bulk calls': bulk, bitECS: bitecs, koota: handles('koota') },
  ratios: [
    { label: 'against bitECS', of: 'parvi', over: 'bitECS', atLeast: 8 },
    { label: 'bulk calls against bitECS', of: 'parvi, bulk calls', over: 'bitECS' },
    { label: 'against koota', of: 'parvi', over: 'koota' },
  ],
};
