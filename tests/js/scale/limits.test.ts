import { ChildOf, definePrefab, IsA, Or, runtimeInfo, trait, types, type QueryParameter } from 'parvi';
import { ParticleSystem } from 'parvi/particles';
import { expect, test } from 'vitest';
import { engine } from '../../../js/engine/module.js';
import { errorOf, found, times, world } from '../world/fixtures.js';

const Never = trait((): object => {
  throw new Error('The factory ran.');
});
const nested = (depth: number): QueryParameter => (depth === 0 ? Never : Or(nested(depth - 1)));

/** Each level has ten children that are the level below, so the descendants run to trillions. */
function vastPrefab() {
  let below = definePrefab();
  for (let level = 0; level < 12; level++) {
    const above = definePrefab();
    times(10, () => definePrefab(ChildOf(above), IsA(below)));
    below = above;
  }
  return below;
}

async function updateOn(threads: number) {
  using system = new ParticleSystem({ capacity: 1 });
  await system.update(1, threads);
}

test.each<[string, () => unknown, RegExp]>([
  ['a count of entities', () => world.spawnMany(2 ** 27, Never), /from 0 to 134217727/],
  ['the ids of a world', () => world.spawnMany(2 ** 27 - 1, Never), /limit of 2\^27 ids/],
  ['the memory', () => world.spawnMany(1e8, Never, trait({ at: types.vec4() })), /out of memory/],
  ['a capacity', () => trait({ x: types.u8() }, { capacity: 2 ** 27 + 1 }), /from 1 to 134217728/],
  ['a column', () => world.spawn(trait({ m: types.mat4() }, { capacity: 2 ** 27 })), /out of memory/],
  ['the depth of a query', () => world.query(nested(33)), /more than 32 deep/],
  ["a prefab's descendants", () => world.spawn(vastPrefab()), /more than 1000000 descendants/],
  ['particles', () => new ParticleSystem({ capacity: 64_000_001 }), /from 1 to 64000000/],
  ['threads', () => updateOn(257), /from 1 to 256/],
])('a request past the limit on %s is refused before any work', async (_, request, message) => {
  const entity = world.spawn();
  const before = runtimeInfo().heapBytes;
  const error = await (async () => request())().catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(RangeError);
  expect((error as Error).message).toMatch(/^parvi: /);
  expect((error as Error).message).toMatch(message);
  expect(runtimeInfo().heapBytes - before).toBeLessThan(200_000);
  expect(found()).toEqual([entity]);
});

test('a request just within a limit is served', () => {
  expect(errorOf(() => world.query(nested(32)))).toBeUndefined();
  using largest = new ParticleSystem({ capacity: 64_000_000 });
  expect(largest.spawn([0, 0, 0], [0, 0, 0], 1)).toBe(true);
  expect(engine().memory.buffer.byteLength).toBeGreaterThan(64_000_000 * 32);
});
