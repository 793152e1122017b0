import { createWorld, runtimeInfo, trait, types, type World } from 'parvi';
import { ParticleSystem } from 'parvi/particles';
import { expect, test } from 'vitest';
import { limitMemory } from './small-memory.js';

// These share one small memory, and depend on its being new when the first begins.
limitMemory(128);

const MEBIBYTE = 2 ** 20;
const particlesOf = (mebibytes: number) => new ParticleSystem({ capacity: (mebibytes * MEBIBYTE) / 32 });

test('ever larger pools reuse the memory of those that have gone', () => {
  for (let mebibytes = 1; mebibytes <= 20; mebibytes++) {
    using system = particlesOf(mebibytes);
    expect(system.vertexBytes.byteOffset).toBeLessThan(20 * MEBIBYTE);
  }
});

test('columns that do not all fit leave the memory to the bookkeeping', () => {
  const fields = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`f${i}`, types.f32()]));
  using world = createWorld();
  const last = world.spawnMany(2 ** 18 - 1).at(-1)!;
  for (const capacity of [1, 2 ** 18])
    expect(() => world.addMany([last], trait(fields, { capacity }))).toThrow(/^parvi: out of memory/);
  expect(world.spawnMany(5_000_000)).toHaveLength(5_000_000);
});

test('memory that entities have filled and left serves particles', () => {
  const before = runtimeInfo().heapBytes;
  const worlds: World[] = [];
  expect(() => {
    for (;;) worlds[worlds.push(createWorld()) - 1].spawnMany(100_000);
  }).toThrow(/^parvi: out of memory/);
  for (const world of worlds) world.destroy();

  const system = particlesOf(60);
  expect(system.emit(10, { position: [0, 0, 0], velocity: [0, 0, 0], lifetime: 1 })).toBe(10);
  expect((runtimeInfo().heapBytes - before) / MEBIBYTE).toBeCloseTo(60, 0);
  system.dispose();
  expect(runtimeInfo().heapBytes - before).toBeLessThan(1000);
});
