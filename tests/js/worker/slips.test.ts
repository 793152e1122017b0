import { createWorld, query, universe } from 'parvi';
import { share, unshare } from 'parvi/worker';
import { expect, test } from 'vitest';
import { isPinned, Position, smallWorld, traits } from './fixtures.js';
import { startPool } from './harness.js';

test('an entity in the params, and a second params value, are refused', async () => {
  const { pool } = startPool();
  const { world, ids } = smallWorld();
  const run = pool.run as (...args: unknown[]) => Promise<unknown>;
  const nested = { targets: new Map([['first', [world.spawn()]]]) };
  await expect(run('echo', world, traits, ids, nested)).rejects.toThrow(/entity in its params/);
  await expect(run('echo', world, traits, ids, 1, 2)).rejects.toThrow(/one value as its params/);
  expect(isPinned(world)).toBe(false);
});

test('an option that a pool does not have is refused', () => {
  expect(() => startPool({ workers: 1 } as never)).toThrow(/no option "workers"/);
});

test('universe.reset destroys no world while one is shared', () => {
  const other = createWorld();
  const shared = share(smallWorld().world, traits);
  expect(universe.reset).toThrow(/shared with workers/);
  expect(other.isInitialized).toBe(true);
  unshare(shared);
});

test("an empty result is not taken for a query's terms", () => {
  const world = createWorld();
  world.spawn();
  expect(() => query(world, world.query(Position))).toThrow(/a query's result/);
});
