import { createChanged, createWorld, Not, Or, relation, setNames, trait, types } from 'parvi';
import { compile } from 'parvi/compile';
import { kernel } from 'parvi/kernel';
import { spatialIndex } from 'parvi/spatial';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { describeTerms, KernelLog, LOGGED_FRAMES } from '../../../../js/addons/inspector/read/kernel-log.js';
import { stateOf } from '../../../../js/core/extension.js';

const Spot = trait({ x: types.f32(), y: types.f32() });
const move = kernel([Spot], {}, ([spot]) => void (spot.x = spot.x.add(1)));
const world = createWorld();
afterEach(() => {
  vi.restoreAllMocks();
  world.reset();
});

function openLog(): KernelLog {
  const log = new KernelLog(stateOf(world, 'a test'));
  log.start();
  onTestFinished(() => log.stop());
  return log;
}

test('recorded, compiled, searching and JavaScript systems all report their matches', async () => {
  const spots = spatialIndex([Spot], { at: [Spot, 'x', 'y'] });
  const searching = compile([Spot], { spots }, ([spot], { spots }) => {
    for (const _ of spots.within([spot.x, 0], 1)) spot.y++;
  });
  const systems = (['compiled', 'javascript'] as const).map((mode) =>
    compile([Spot], {}, ([spot]) => spot.y++, { mode }),
  );
  world.spawnMany(7, Spot);
  spots.update(world);
  const log = openLog();
  await move.run(world, {}, { threads: 1 });
  for (const system of [...systems, searching]) system.runSync(world);
  expect([...log.histories.values()].map(({ latest }) => [latest.kernel, latest.matches])).toEqual(
    [move, ...systems, searching].map((system) => [system, 7]),
  );
});

test('runs in one frame add up, a frame with no run does not count, and old frames drop out', () => {
  let now = 0;
  const log = openLog();
  vi.spyOn(performance, 'now').mockImplementation(() => now++);
  const play = (runs: number[]) => {
    for (const count of runs) {
      for (let run = 0; run < count; run++) move.runSync(world);
      log.endFrame();
    }
    return log.timesOf(log.histories.get(move)!);
  };
  expect(play([1, 0, 3, 0])).toEqual([1, 3]);
  expect(play(new Array(LOGGED_FRAMES - 1).fill(2))).toEqual([3, ...new Array(LOGGED_FRAMES - 1).fill(2)]);
});

test('two panels both hear of a run, and once both are closed no clock is read', () => {
  const [first, second] = [openLog(), openLog()];
  first.stop();
  move.runSync(world);
  expect([first.histories.size, second.histories.size]).toEqual([0, 1]);
  second.stop();
  const clock = vi.spyOn(performance, 'now');
  move.runSync(world);
  expect(clock).not.toHaveBeenCalled();
});

test('a run whose listener destroys the world ends as it does with no panel', () => {
  const log = openLog();
  world.spawn(Spot);
  world.onChange(Spot, () => world.destroy());
  move.runSync(world);
  world.init();
  expect(log.histories.size).toBe(1);
});

test('an app that makes kernels without end keeps only the recent ones', () => {
  const log = openLog();
  for (let i = 0; i < 300; i++) {
    move.runSync(world);
    compile([Spot], {}, () => {}, { mode: 'javascript' }).runSync(world);
    log.endFrame();
  }
  expect([log.histories.size, log.histories.get(move)?.serial]).toEqual([200, 1]);
});

test('terms read as they were written', () => {
  const [A, B, Likes] = [trait(), trait(), relation()];
  setNames({ A, B, Likes, Spot });
  expect(describeTerms([createChanged()(Spot), Not(A), Or(A, B), Likes('*')])).toBe(
    'Changed(Spot), Not(A), Or(A, B), Likes(…)',
  );
});
