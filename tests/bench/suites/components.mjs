import assert from 'node:assert/strict';

/** @typedef {{ isPrefab: boolean }} Case */
/** @typedef {import('../harness/suite.mjs').Trial} Trial */

const ENTITIES = 1000;
const TREES = 10_000;

const vectors = (/** @type {number} */ length) => ({
  x: new Float32Array(length),
  y: new Float32Array(length),
});

/**
 * The same calls on both libraries. parvi also flushes the ids, which bitECS frees at once.
 * @param {{ add: () => number, remove: (id: number) => void, count: () => number, flush?: () => void }} library
 * @returns {Trial}
 */
function cycle({ add, remove, count, flush }) {
  const ids = new Uint32Array(ENTITIES);
  const run = () => {
    for (let i = 0; i < ENTITIES; i++) ids[i] = add();
    assert.equal(count(), ENTITIES);
    for (let i = 0; i < ENTITIES; i++) remove(ids[i]);
    flush?.();
    assert.equal(count(), 0);
  };
  return { items: ENTITIES, run, check: run };
}

/**
 * Times the planting of trees, each a root with a trunk and a canopy, in a new world.
 * @template World
 * @param {object} library
 * @param {() => World} library.create
 * @param {(world: World) => void} library.plant
 * @param {(world: World) => ArrayLike<number>} library.roots
 * @param {(world: World, root: number) => number[]} library.childHeights
 * @param {number} trees
 * @returns {Trial}
 */
function forest({ create, plant, roots, childHeights }, trees) {
  let world = create();
  const prepare = () => (world = create());
  const run = () => plant(world);
  const check = () => {
    prepare();
    run();
    const found = roots(world);
    assert.equal(found.length, trees);
    for (const root of [found[0], found[trees - 1]]) {
      assert.deepEqual(
        childHeights(world, root).sort((a, b) => a - b),
        [0.25, 1],
      );
    }
  };
  return { items: trees, prepare, run, check };
}

/** @type {(isBulk: boolean, trees?: number) => (params: Case) => Promise<Trial | undefined>} */
const parvi =
  (isBulk, trees = TREES) =>
  async ({ isPrefab }) => {
    const { addEntity, ChildOf, createWorld, definePrefab, getStore, IsA, query, trait, types, ...rest } =
      await import('parvi');
    if (!isPrefab) {
      if (isBulk || trees !== TREES) return undefined;
      const world = createWorld();
      const [Position, Velocity] = [0, 1].map(() => rest.defineComponent(() => vectors(2048)));
      return cycle({
        add: () => addEntity(world, Position, Velocity),
        remove: (id) => rest.removeEntity(world, id),
        flush: () => rest.flushRemovedEntities(world),
        count: () => query(world, [Position, Velocity]).length,
      });
    }

    const [Position, Size] = [0, 1].map(() => trait({ x: types.f32(), y: types.f32() }));
    const Tree = definePrefab(Position);
    definePrefab(ChildOf(Tree), Position({ y: 0.25 }), Size({ x: 0.5, y: 0.5 }));
    definePrefab(ChildOf(Tree), Position({ y: 1 }), Size({ x: 2, y: 2 }));
    let latest = createWorld();
    return forest(
      {
        create() {
          latest.destroy();
          return (latest = createWorld());
        },
        plant(world) {
          if (isBulk) world.spawnMany(trees, IsA(Tree));
          else for (let i = 0; i < trees; i++) addEntity(world, IsA(Tree));
        },
        roots: (world) => query(world, [IsA(Tree)]),
        childHeights: (world, root) =>
          Array.from(query(world, [ChildOf(root)]), (id) => getStore(world, Position).y[id]),
      },
      trees,
    );
  };

/** @type {(params: Case) => Promise<Trial>} */
async function bitecs({ isPrefab }) {
  const { addComponent, addEntity, createRelation, createWorld, query, removeEntity, withAutoRemoveSubject } =
    await import('bitecs');
  const [Position, Size] = [0, 1].map(() => vectors(TREES * 3 + 1));
  if (!isPrefab) {
    const world = createWorld();
    return cycle({
      add() {
        const id = addEntity(world);
        addComponent(world, id, Position);
        addComponent(world, id, Size);
        return id;
      },
      remove: (id) => removeEntity(world, id),
      count: () => query(world, [Position, Size]).length,
    });
  }

  const Tree = {};
  const ChildOf = createRelation(withAutoRemoveSubject);
  /** @type {(world: object, root: number, height: number, size: number) => void} */
  const addPart = (world, root, height, size) => {
    const id = addEntity(world);
    addComponent(world, id, Position);
    addComponent(world, id, Size);
    addComponent(world, id, ChildOf(root));
    Position.x[id] = 0;
    Position.y[id] = height;
    Size.x[id] = Size.y[id] = size;
  };
  return forest(
    {
      create: () => createWorld(),
      plant(world) {
        for (let i = 0; i < TREES; i++) {
          const root = addEntity(world);
          addComponent(world, root, Tree);
          addComponent(world, root, Position);
          Position.x[root] = Position.y[root] = 0;
          addPart(world, root, 0.25, 0.5);
          addPart(world, root, 1, 2);
        }
      },
      roots: (world) => query(world, [Tree]),
      childHeights: (world, root) => Array.from(query(world, [ChildOf(root)]), (id) => Position.y[id]),
    },
    TREES,
  );
}

/** @type {import('../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'the functions of bitECS, and prefabs; an item is an entity, or a tree of three',
  cases: [
    { name: 'addEntity with two components, removeEntity', isPrefab: false },
    { name: '10,000 trees', isPrefab: true },
  ],
  contenders: {
    parvi: parvi(false),
    'parvi, spawnMany': parvi(true),
    'parvi, ten times as many': parvi(false, TREES * 10),
    bitECS: bitecs,
  },
  ratios: [
    {
      label: 'entities against bitECS',
      of: 'parvi',
      over: 'bitECS',
      atLeast: 8,
      where: (c) => !c.isPrefab,
      onlyWhere: true,
    },
    {
      label: 'prefabs against bitECS',
      of: 'parvi',
      over: 'bitECS',
      atLeast: 5,
      where: (c) => c.isPrefab,
      onlyWhere: true,
    },
    { label: 'spawnMany against bitECS', of: 'parvi, spawnMany', over: 'bitECS' },
    {
      label: 'cost of a tree, 100,000 over 10,000',
      of: 'parvi',
      over: 'parvi, ten times as many',
      atMost: 1.5,
    },
  ],
};
