import assert from 'node:assert/strict';
import { kootaApi } from '../harness/koota-api.mjs';

/** @typedef {{ count: number, others?: number }} Case */
/** @typedef {import('../harness/suite.mjs').Trial} Trial */

class Position {
  x = 0;
  y = 0;
}

class Velocity {
  x = 2;
  y = 4;
}

class Frozen {}

const DT = 0.25;

/**
 * @param {Position} position
 * @param {Velocity} velocity
 * @param {number} dt
 */
function move(position, velocity, dt) {
  position.x += velocity.x * dt;
  position.y += velocity.y * dt;
}

/**
 * Reads other components first, as the rest of an app would, so that the library's call sites have seen many.
 * @param {import('parvi').World} world
 * @param {number} count
 * @param {(Class: new () => object) => any} componentFor
 */
function readOthers(world, count, componentFor) {
  const components = Array.from({ length: count }, () => componentFor(class {}));
  const entity = world.spawn(...components);
  for (let round = 0; round < 100; round++) {
    for (const component of components) assert.ok(entity.has(component) && entity.get(component));
  }
}

/**
 * Fills the world, in which every fifth entity is frozen, and times `frame` on it.
 * @param {import('parvi').World} world
 * @param {[any, any, any]} components What stands for the position, the velocity and being frozen.
 * @param {number} count
 * @param {() => void} frame
 * @returns {Trial}
 */
function trial(world, [position, velocity, frozen], count, frame) {
  const entities = Array.from({ length: count }, (_, i) =>
    i % 5 === 0 ? world.spawn(position, velocity, frozen) : world.spawn(position, velocity),
  );
  let frames = 0;
  return {
    items: count * 0.8,
    run() {
      frames++;
      frame();
    },
    check() {
      entities.forEach((entity, i) => {
        const moved = i % 5 === 0 ? 0 : frames;
        assert.deepEqual(entity.get(position), Object.assign(new Position(), { x: moved / 2, y: moved }));
      });
    },
  };
}

/**
 * @param {(universe: import('parvi/universe').Universe, api: typeof import('parvi')) => () => void} frameFor
 * @returns {(params: Case) => Promise<Trial>}
 */
const withClasses =
  (frameFor) =>
  async ({ count, others = 0 }) => {
    const { Universe } = await import('parvi/universe');
    const universe = new Universe();
    readOthers(universe.world, others, (Class) => Class);
    return trial(
      universe.world,
      [Position, Velocity, Frozen],
      count,
      frameFor(universe, await kootaApi('parvi')),
    );
  };

/**
 * @param {'updateEach' | 'readEach' | 'get'} style
 * @returns {(params: Case) => Promise<Trial>}
 */
const withKoota =
  (style) =>
  async ({ count, others = 0 }) => {
    const { createQuery, createWorld, Not, trait } = await kootaApi('koota');
    const [Place, Speed, Still] = [
      trait(() => new Position()),
      trait(() => new Velocity()),
      trait(() => new Frozen()),
    ];
    const world = createWorld();
    readOthers(world, others, (Class) => trait(() => new Class()));
    const moving = createQuery(Place, Speed, Not(Still));
    const frames = {
      updateEach: () =>
        void world.query(moving).updateEach(([position, velocity]) => move(position, velocity, DT)),
      readEach: () =>
        void world.query(moving).readEach(([position, velocity]) => move(position, velocity, DT)),
      get() {
        for (const entity of world.query(moving)) {
          move(/** @type {Position} */ (entity.get(Place)), /** @type {Velocity} */ (entity.get(Speed)), DT);
        }
      },
    };
    return trial(world, [Place, Speed, Still], count, frames[style]);
  };

const over = ['koota, updateEach', 'koota, readEach', 'koota, get'];

/** @type {import('../harness/suite.mjs').Suite<Case>} */
export default {
  title: "moving instances of classes, against koota's factory traits; an item is one entity moved",
  cases: [
    { name: '1k', count: 1000 },
    { name: '1k, 20 more classes', count: 1000, others: 20 },
    { name: '100k', count: 100_000 },
  ],
  contenders: {
    'parvi, system': withClasses((universe) => {
      universe.systems.create((builder) =>
        builder
          .query({ all: [Position, Velocity], none: [Frozen] })
          .addUpdateOne(({ entity, dt }) => move(entity.get(Position), entity.get(Velocity), dt)),
      );
      return () => universe.update(DT);
    }),
    'parvi, query and get': withClasses((universe) => () => {
      for (const entity of universe.entity.query({ all: [Position, Velocity], none: [Frozen] })) {
        move(entity.get(Position), entity.get(Velocity), DT);
      }
    }),
    'parvi, updateEach': withClasses(({ world }, { Not }) => () => {
      world
        .query(Position, Velocity, Not(Frozen))
        .updateEach(([position, velocity]) => move(position, velocity, DT));
    }),
    'koota, updateEach': withKoota('updateEach'),
    'koota, readEach': withKoota('readEach'),
    'koota, get': withKoota('get'),
  },
  ratios: [
    { label: "system against koota's loop with get", of: 'parvi, system', over: 'koota, get', atLeast: 1 },
    { label: "query and get against koota's", of: 'parvi, query and get', over: 'koota, get', atLeast: 1 },
    { label: "updateEach against koota's", of: 'parvi, updateEach', over: 'koota, updateEach', atLeast: 1 },
    { label: "system against koota's fastest", of: 'parvi, system', over, atLeast: 1 },
    { label: "query and get against koota's fastest", of: 'parvi, query and get', over, atLeast: 1 },
    { label: "updateEach against koota's fastest", of: 'parvi, updateEach', over, atLeast: 1 },
  ],
};
