import {
  ChildOf,
  createWorld,
  definePrefab,
  getStore,
  IsA,
  IsExcluded,
  onAdd,
  relation,
  type Entity,
  type Mat4,
  type Vec3,
} from 'parvi';
import { mat4Compose, quatFromEuler, Transform, updateTransforms, WorldTransform } from 'parvi/scene';
import { createCodec } from 'parvi/serialize';
import { Object3D } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { workerBlocks } from '../../../../js/core/engine/threads.js';
import { world } from '../../core/api/fixtures.js';
import { warmUp } from '../../core/engine/warm-up.js';
import { growthOver } from '../../scale/usage.js';
import { seeded } from './seeded.mjs';

const at = (x: number, y = 0, z = 0) => Transform({ position: [x, y, z] });
const placeOf = (entity: Entity) => entity.get(WorldTransform)!.matrix.slice(12, 15);

function randomTransform(random: () => number) {
  const triple = (make: () => number): Vec3 => [make(), make(), make()];
  return {
    position: triple(() => 4 * random() - 2),
    rotation: quatFromEuler(...triple(() => 7 * random())),
    scale: triple(() => (0.6 + 0.8 * random()) * (random() < 0.2 ? -1 : 1)),
  };
}

test.for([1, 2, 3, 4, 5, 6])("matrices are three.js's through random changes, seed %i", (seed) => {
  const random = seeded(seed);
  // ChildOf takes the children of a destroyed parent along, and the other leaves them as roots.
  const Parent = seed % 2 === 0 ? ChildOf : relation({ exclusive: true });
  let entities: Entity[] = [];
  const any = () => entities[Math.floor(random() * entities.length)];
  const parentOf = (entity: Entity) => entity.targetFor(Parent);
  const descends = (entity: Entity | undefined, from: Entity): boolean =>
    entity !== undefined && (entity === from || descends(parentOf(entity), from));
  const changes = [
    () => entities.push(world.spawn(Transform(randomTransform(random)), Parent(any()))),
    () => entities.push(world.spawn(Transform(randomTransform(random)))),
    () => entities.push(world.spawn(Parent(any()))),
    (entity: Entity, parent = any()) => descends(parent, entity) || entity.add(Parent(parent)),
    (entity: Entity) => entity.remove(Parent('*')),
    (entity: Entity) => entity.has(Transform) && entity.set(Transform, randomTransform(random)),
    (entity: Entity) =>
      entity.has(Transform) ? entity.remove(Transform, WorldTransform) : entity.add(at(1)),
    (entity: Entity) => entity.destroy(),
  ];

  let worst = 0;
  for (let round = 0; round < 120; round++) {
    for (let left = round % 6; left >= 0; left--) {
      if (entities.length === 0) entities.push(world.spawn(at(1)));
      changes[Math.floor(random() * changes.length)](any());
      entities = entities.filter((entity) => entity.isAlive());
    }
    updateTransforms(world, { relation: Parent });

    const scene = new Object3D();
    const objects = new Map(entities.map((entity) => [entity, new Object3D()]));
    for (const [entity, object] of objects) {
      (objects.get(parentOf(entity)!) ?? scene).add(object);
      const own = entity.get(Transform);
      if (own === undefined) continue;
      for (const field of ['position', 'scale'] as const) object[field].fromArray(own[field]);
      object.quaternion.fromArray(own.rotation);
    }
    scene.updateMatrixWorld();
    for (const entity of world.query(Transform)) {
      const { elements } = objects.get(entity)!.matrixWorld;
      const errors = entity.get(WorldTransform)!.matrix.map((value, i) => Math.abs(value - elements[i]));
      worst = Math.max(worst, Math.max(...errors) / Math.hypot(...elements));
    }
  }
  expect(world.query(Transform, Parent('*')).length).toBeGreaterThan(5);
  expect(worst).toBeLessThan(2e-6);
});

test.for(['ascending', 'descending'])('a chain 100,000 deep, whose ids are %s, is exact', (order) => {
  const ids = world.spawnMany(100_000, Transform({ position: [1, 0, 0], scale: [1, -1, 1] }));
  if (order === 'descending') ids.reverse();
  for (let i = 1; i < ids.length; i++) world.addMany([ids[i]], ChildOf(ids[i - 1]));
  // three.js's own recursion would overflow the stack.
  const [link, last] = [new Object3D(), new Object3D().matrix];
  link.translateX(1).scale.y = -1;
  link.updateMatrix();
  for (let run = 0; run < 2; run++) updateTransforms(world, { threads: 2 });
  const { matrix } = getStore(world, WorldTransform);
  const isRight = (id: number) =>
    last.multiply(link.matrix).elements.every((value, i) => value === matrix[16 * id + i]);
  expect(ids.every(isRight)).toBe(true);
  expect(matrix[16 * ids.at(-1)! + 12]).toBe(100_000);
});

test('an entity with a matrix and no transform keeps it, and carries its children', () => {
  const matrix: Mat4 = mat4Compose([10, 0, 0], [0, 0, 0, 1], [2, 2, 2]);
  const fixed = world.spawn(WorldTransform({ matrix }), ChildOf(world.spawn(at(100))));
  const child = world.spawn(at(1), ChildOf(fixed), IsExcluded);
  updateTransforms(world);
  expect([placeOf(fixed), placeOf(child)]).toEqual([
    [10, 0, 0],
    [12, 0, 0],
  ]);
});

test('of several targets the first is the parent, and each relation has its own order', () => {
  const Holds = relation();
  const [a, b] = [world.spawn(at(10)), world.spawn(at(20))];
  const child = world.spawn(at(1), Holds(a), Holds(b));
  const placed = (options = {}) => (updateTransforms(world, options), placeOf(child)[0]);
  expect([placed({ relation: Holds }), placed(), placed({ relation: Holds })]).toEqual([11, 1, 11]);
  a.destroy();
  expect(placed({ relation: Holds })).toBe(21);
});

test('a cycle is an error that names one of its entities, writes nothing, and can be mended', () => {
  const Parent = relation({ exclusive: true });
  const [bystander, tail, a, b] = [world.spawn(at(1)), world.spawn(at(1)), world.spawn(at(1)), world.spawn()];
  tail.add(Parent(a));
  a.add(Parent(b));
  b.add(Parent(a));
  for (let run = 0; run < 2; run++) {
    expect(() => updateTransforms(world, { relation: Parent })).toThrow(
      `parvi: updateTransforms wrote no matrix, because entity ${a.id()} is its own ancestor`,
    );
  }
  expect(placeOf(bystander)).toEqual([0, 0, 0]);
  b.remove(Parent(a));
  updateTransforms(world, { relation: Parent });
  expect(placeOf(tail)).toEqual([2, 0, 0]);
});

test('prefabs, a restore and a reset with the same number of changes each give the right order', () => {
  const Tank = definePrefab(at(5));
  definePrefab(ChildOf(Tank), at(0, 1));
  const tank = world.spawn(IsA(Tank));
  const [turret] = world.query(ChildOf(tank));
  updateTransforms(world);
  expect(placeOf(turret)).toEqual([5, 1, 0]);

  world.reset();
  updateTransforms(world);
  const [a, b] = [world.spawn(at(10)), world.spawn(at(20))];
  const child = world.spawn(at(1), ChildOf(a));
  const codec = createCodec({ Transform, ChildOf });
  const saved = codec.save(world);
  child.add(ChildOf(b));
  updateTransforms(world);
  expect(placeOf(child)).toEqual([21, 0, 0]);
  codec.restore(world, saved);
  updateTransforms(world);
  expect(placeOf(child)).toEqual([11, 0, 0]);
});

test('listeners hear of the matrix that is added, and may reset or destroy the world', () => {
  const own = createWorld();
  const heard: number[] = [];
  let act = () => own.reset();
  onTestFinished(onAdd(WorldTransform, (_, __, id) => (heard.push(id), act())));
  own.spawn(at(1));
  updateTransforms(own);
  act = () => own.destroy();
  own.spawn(at(1));
  updateTransforms(own);
  updateTransforms(own);
  expect(heard).toEqual([1, 1]);
});

test('matrices have the same bits on any number of threads, under one root', async () => {
  await warmUp(3);
  const random = seeded(1);
  const ids = world.spawnMany(60_000, Transform);
  const { position, rotation } = getStore(world, Transform);
  for (const column of [position, rotation]) column.forEach((_, i) => (column[i] = random() - 0.5));
  for (let i = 1; i < ids.length; i++) world.addMany([ids[i]], ChildOf(ids[Math.floor(random() * i)]));
  updateTransforms(world, { threads: 1 });
  const { matrix } = getStore(world, WorldTransform);
  const used = matrix.subarray(16, 16 * (ids.length + 1));
  const bytes = () => Buffer.from(used.slice().buffer);
  const [alone, before] = [bytes(), workerBlocks()];
  for (let run = 0; run < 3 || (workerBlocks() === before && run < 2000); run++) {
    used.fill(NaN);
    updateTransforms(world, { threads: 3 });
    expect(bytes().equals(alone)).toBe(true);
  }
  expect(workerBlocks()).toBeGreaterThan(before);
});

test("a destroyed world's order is freed", async () => {
  const play = () => {
    const own = createWorld();
    own.spawnMany(50_000, Transform);
    updateTransforms(own, { threads: 1 });
    own.destroy();
  };
  play();
  expect((await growthOver(play)).engine).toBeLessThan(10_000);
});

test.for([
  [[ChildOf], 'the options of updateTransforms must be an object'],
  [[{ parent: ChildOf }], 'has no option "parent"'],
  [[{ relation: Transform }], 'which is not a relation'],
  [[{ threads: 0 }], 'threads must be a whole number'],
] as const)('bad arguments are refused: %$', ([args, message]) => {
  expect(() => (updateTransforms as any)(world, ...args)).toThrow(message);
});

test("a root's matrix is that of a child of the origin, to the sign of each zero", () => {
  const turned = Transform({ position: [-0, 0, 0], rotation: [0, -0.6, 0, 0.8], scale: [-1, 1, 1] });
  const [root, child] = [world.spawn(turned), world.spawn(turned, ChildOf(world.spawn(Transform)))];
  updateTransforms(world);
  expect(root.get(WorldTransform)).toEqual(child.get(WorldTransform));
});
