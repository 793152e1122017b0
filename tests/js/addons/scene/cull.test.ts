import { ChildOf, createChanged, createQuery, createWorld, getStore, Not, trait, types } from 'parvi';
import {
  createPackBuffer,
  cull,
  pack,
  quatFromEuler,
  Transform,
  updateTransforms,
  WorldTransform,
} from 'parvi/scene';
import { Frustum, Matrix4, OrthographicCamera, PerspectiveCamera, Sphere, Vector3, type Camera } from 'three';
import { describe, expect, test } from 'vitest';
import { world } from '../../core/api/fixtures.js';
import { warmUp } from '../../core/engine/warm-up.js';
import { seeded } from './seeded.mjs';

const Hidden = trait();
const UNIT_CUBE = new Matrix4();

function viewOf(camera: Camera): Matrix4 {
  camera.position.set(3, 4, 30);
  camera.lookAt(0, 0, 0);
  camera.updateMatrixWorld();
  return camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
}

function scatter(count: number): Uint32Array {
  const random = seeded(count);
  const ids = world.spawnMany(count, Transform);
  const { position, rotation, scale } = getStore(world, Transform);
  for (const id of ids) {
    for (let axis = 0; axis < 3; axis++) {
      position[3 * id + axis] = 80 * random() - 40;
      scale[3 * id + axis] = 4 * random() - 2;
    }
    rotation.set(quatFromEuler(7 * random(), 7 * random(), 7 * random()), 4 * id);
  }
  updateTransforms(world, { threads: 1 });
  return ids;
}

describe.for([
  ['perspective', new PerspectiveCamera(50, 1.5, 5, 60)],
  ['orthographic', new OrthographicCamera(-20, 20, 10, -10, 5, 60)],
] as const)('with a camera that is %s', ([, camera]) => {
  test('the ids are those whose spheres three.js finds in the frustum, and sorting orders them by depth', () => {
    const all = scatter(9003);
    world.addMany(
      all.filter((id) => id % 7 === 0),
      Hidden,
    );
    const view = viewOf(camera);
    const frustum = new Frustum().setFromProjectionMatrix(view);
    const { matrix } = getStore(world, WorldTransform);
    const sphereOf = (id: number) =>
      new Sphere(undefined, 1.5).applyMatrix4(new Matrix4().fromArray(matrix, 16 * id));
    const expected = all.filter((id) => id % 7 !== 0 && frustum.intersectsSphere(sphereOf(id)));
    expect(expected.length).toBeGreaterThan(500);
    expect(cull(world, [Not(Hidden)], view, { radius: 1.5 })).toEqual(expected);

    const sorted = cull(world, createQuery(Not(Hidden)), view.elements, { radius: 1.5, sort: true });
    const depths = Array.from(sorted, (id) => -sphereOf(id).center.applyMatrix4(camera.matrixWorldInverse).z);
    expect(depths.filter((depth, i) => depth > depths[i - 1] + 1e-4)).toEqual([]);
    expect(sorted.toSorted((a, b) => a - b)).toEqual(expected);
  });
});

test('a sheared entity is kept while any of it is in view, which its longest column would not tell', () => {
  const stretched = world.spawn(Transform({ position: [10, 0, 0], scale: [10, 1, 1] }));
  const child = world.spawn(Transform({ rotation: quatFromEuler(0, 0, Math.PI / 4) }), ChildOf(stretched));
  updateTransforms(world);
  const matrix = new Matrix4().fromArray(child.get(WorldTransform)!.matrix);
  expect(10 - matrix.getMaxScaleOnAxis()).toBeGreaterThan(1);
  expect(new Vector3(-1, 1, 0).normalize().applyMatrix4(matrix).x).toBeCloseTo(0);
  expect([...cull(world, [ChildOf(stretched)], UNIT_CUBE, { radius: 1 })]).toEqual([child.id()]);
});

test('an infinite far plane bounds nothing, ties keep their order, and NaN spoils no other entity', () => {
  const places = [-1e20, NaN, -5, -5, 5, -7, -5];
  const ids = places.map((z) => world.spawn(Transform({ position: [0, 0, z] })).id());
  updateTransforms(world);
  const infinite = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0];
  const found = [...cull(world, [], infinite, { sort: true })].filter((id) => id !== ids[1]);
  expect(found).toEqual([0, 5, 2, 3, 6].map((i) => ids[i]));
});

test('the result is the same on any number of threads, and a later call leaves it alone', async () => {
  await warmUp(3);
  scatter(70_001);
  const view = viewOf(new PerspectiveCamera());
  const [alone, shared] = [1, 3].map((threads) => cull(world, [], view, { radius: 1, threads }));
  expect(cull(world, [], UNIT_CUBE).length).toBeLessThan(10);
  expect(alone.length).toBeGreaterThan(5000);
  expect(shared).toEqual(alone);
});

test('`out` takes the ids, and one that is too short is an error', () => {
  const ids = world.spawnMany(3, WorldTransform);
  const out = new Uint32Array(4);
  const found = cull(world, [], UNIT_CUBE, { out });
  expect([found, found.buffer === out.buffer]).toEqual([ids, true]);
  expect(() => cull(world, [], UNIT_CUBE, { out: out.subarray(2) })).toThrow(
    'found 3 entities, but "out" has room for 2',
  );
});

test('a world that is not running has nothing in view', () => {
  const gone = createWorld();
  gone.spawn(WorldTransform);
  gone.destroy();
  expect(cull(gone, [], UNIT_CUBE)).toEqual(new Uint32Array(0));
});

test.for([
  [[[], [1, 2, 3]], '3 elements as its view-projection matrix'],
  [[[], new PerspectiveCamera()], 'an object as its view-projection matrix'],
  [[[], new Matrix4().multiplyScalar(NaN)], 'NaN or an infinity'],
  [[Hidden, UNIT_CUBE], 'as its query'],
  [[[createChanged()(Transform)], UNIT_CUBE], 'Added, Removed or Changed'],
  [[[], UNIT_CUBE, { radius: -1 }], 'radius must be'],
  [[[], UNIT_CUBE, { sort: 'yes' }], 'sort must be true or false'],
  [[[], UNIT_CUBE, { out: [] }], 'out must be a Uint32Array'],
  [[[], UNIT_CUBE, { size: 1 }], 'has no option "size"'],
] as const)('cull refuses bad arguments: %$', ([args, message]) => {
  expect(() => (cull as any)(world, ...args)).toThrow(message);
});

describe('pack', () => {
  const Mixed = trait({ byte: types.u8(), big: types.i64(), at: types.vec3() });

  test('copies rows of any type in the order of the ids, from a column that has since grown', () => {
    const before = { ...getStore(world, Mixed) };
    const ids = world.spawnMany(20_000, Mixed).reverse();
    const { byte, big, at } = getStore(world, Mixed);
    for (const id of ids) [byte[id], big[id], at[3 * id + 2]] = [id, BigInt(-id), id];
    const out = new Float32Array(3 * ids.length + 2).fill(7);
    expect(pack(before.at, ids, out.subarray(1))).toEqual(
      Float32Array.from([...ids].flatMap((id) => [0, 0, id])),
    );
    expect([out[0], out.at(-1)]).toEqual([7, 7]);
    expect(pack(byte, [300, 2, 2], new Uint8Array(5))).toEqual(Uint8Array.of(44, 2, 2));
    expect(pack(big, [5], new BigInt64Array(1))).toEqual(BigInt64Array.of(-5n));
    expect(pack(at, [], out)).toHaveLength(0);
  });

  test('fills a pack buffer as it does any array, for each width and on any number of threads', async () => {
    await warmUp(3);
    const Floats = trait({
      a: types.f32(),
      b: types.vec2(),
      c: types.vec3(),
      d: types.vec4(),
      e: types.mat4(),
    });
    const ids = world
      .spawnMany(30_000, Floats)
      .filter((id) => id % 7 !== 0)
      .reverse();
    for (const column of Object.values(getStore(world, Floats))) {
      column.forEach((_, at) => (column[at] = at + 1));
      const expected = pack(column, ids, new Float32Array(16 * ids.length));
      for (const threads of [1, 3]) {
        const out = createPackBuffer(expected.length + 1);
        const packed = pack(column, ids, out, { threads });
        expect([packed.length, packed.byteOffset, out.at(-1)]).toEqual([expected.length, out.byteOffset, 0]);
        expect(packed.every((value, at) => value === expected[at])).toBe(true);
      }
    }
  });

  test('refuses a bad length for a pack buffer, and checks what is packed into one', () => {
    for (const length of [0, 1.5, 2 ** 29])
      expect(() => createPackBuffer(length)).toThrow('length of a pack buffer');
    const id = world.spawn(Mixed).id();
    const { at, byte } = getStore(world, Mixed);
    const out = createPackBuffer(6);
    expect(() => pack(at, [id, id, id], out)).toThrow('needs 9 elements for 3 ids');
    expect(() => pack(at, [id + 1], out)).toThrow('which is dead or lacks');
    expect(() => pack(byte, [id], out)).toThrow('Pass a Uint8Array');
    expect(() => pack(at, [id], out, { threads: 0 })).toThrow('threads');
  });

  test('refuses what it cannot copy, and then writes nothing', () => {
    const id = world.spawn(Mixed).id();
    const { at } = getStore(world, Mixed);
    const out = new Float32Array(6).fill(7);
    expect(() => pack(at.subarray(3), [id], out)).toThrow('a view that is no column');
    expect(() => pack(at, [-1], out)).toThrow('as its ids');
    expect(() => pack(at, [id], new Float64Array(3))).toThrow(
      'Float64Array to fill from column "at". Pass a Float32Array',
    );
    expect(() => pack(at, [id, id, id], out)).toThrow('needs 9 elements for 3 ids');
    expect(() => pack(at, [id, 2 ** 32 - 1], out)).toThrow('entity 4294967295, which is dead or lacks');
    expect([...out]).toEqual([7, 7, 7, 7, 7, 7]);
  });
});
