import { getStore } from 'parvi';
import { WorldTransform } from 'parvi/scene';
import { expect, test, vi } from 'vitest';
import { createBattle, type Battle } from '../../../examples/battle/sim/battle.js';
import { Artillery, Blue, Paint, Red, Tank, Turret } from '../../../examples/battle/sim/traits.js';
import { expectAgreement } from '../../bench/suites/battle/agreement.js';
import * as parvi from '../../bench/suites/battle/parvi.js';
import * as bitecs from '../../bench/suites/battle/peers/bitecs.js';
import * as koota from '../../bench/suites/battle/peers/koota.js';

vi.setConfig({ testTimeout: 120_000 });

async function play(battle: Battle, ticks: number, threads = 1): Promise<void> {
  for (let tick = 0; tick < ticks; tick++) await battle.step(threads);
}

/** The saved bytes, and the world matrices, which are not among them. */
function bitsOf(battle: Battle): Buffer {
  const { matrix } = getStore(battle.world, WorldTransform);
  const rows = battle.world
    .query(Paint)
    .flatMap((it) => [...matrix.subarray(16 * it.id(), 16 * it.id() + 16)]);
  return Buffer.concat([battle.save(), new Uint8Array(Float32Array.from(rows).buffer)]);
}

test('bitECS and koota play the battle that parvi plays', async () => {
  const games = {
    parvi: parvi.createGame(3000),
    bitECS: bitecs.createGame(3000),
    koota: koota.createGame(3000),
  };
  await expectAgreement(games, 500, 0.1);
});

test('the comparison notices a battle that is one tick ahead', async () => {
  const ahead = bitecs.createGame(3000);
  await ahead.frame();
  await expect(expectAgreement({ parvi: parvi.createGame(3000), ahead }, 500, 0.1)).rejects.toThrow(
    'units that agree in ahead',
  );
});

test('one thread and two give the same bits, and another seed gives others', async () => {
  // With fewer units, most passes would stay on one thread.
  const [one, two] = [1, 2].map(() => createBattle({ count: 34_000 }));
  expect(bitsOf(createBattle({ count: 34_000, seed: 2 })).equals(bitsOf(one))).toBe(false);
  await play(one, 140, 1);
  await play(two, 140, 2);
  expect(one.counts().losses).not.toEqual([0, 0]);
  expect(bitsOf(two).equals(bitsOf(one))).toBe(true);
});

test('a restored battle takes the same course, reinforcements included', async () => {
  const battle = createBattle({ count: 3000 });
  await play(battle, 300);
  const [saved, atSave] = [battle.save(), bitsOf(battle)];
  await play(battle, 900);
  const [later, { alive, losses }] = [bitsOf(battle), battle.counts()];
  expect(alive[0] + alive[1] + losses[0] + losses[1]).toBeGreaterThan(3000);

  battle.restore(saved);
  expect(bitsOf(battle).equals(atSave)).toBe(true);
  await play(battle, 900);
  expect(bitsOf(battle).equals(later)).toBe(true);

  const count = (...terms: Parameters<typeof battle.world.query>): number =>
    battle.world.query(...terms).length;
  expect([count(Red), count(Blue)]).toEqual(alive);
  expect(count(Turret)).toBe(count(Tank) + count(Artillery));
});

test('the comparison notices an army that is smaller late in the battle', async () => {
  const game = bitecs.createGame(3000);
  const firstSerials = new Set([...game.units().keys()].slice(100));
  let ticks = 0;
  const thinned = {
    ...game,
    frame: () => (ticks++, game.frame()),
    units: () => new Map([...game.units()].filter(([serial]) => ticks < 200 || firstSerials.has(serial))),
  };
  await expect(expectAgreement({ parvi: parvi.createGame(3000), thinned }, 500, 0.1)).rejects.toThrow(
    'The last number of units in thinned',
  );
});
