import { afterEach, describe, test, vi } from 'vitest';
import { compareWorld, performAndCheck } from './exact.js';
import { changes, destroyMany, spawnMany } from './operations/changes.js';
import { hooks } from './operations/hooks.js';
import { idCalls } from './operations/ids.js';
import { lifetime } from './operations/lifetime.js';
import { listeners } from './operations/listeners.js';
import { mistakes } from './operations/mistakes.js';
import { prefabs } from './operations/prefabs.js';
import { loops, queries, tracking } from './operations/queries.js';
import { Scene, type Operation, type Run } from './scene.js';
import { loadSubject, playSeed, seeds, TIMEOUT } from './seeds.js';

const basics = [...changes, ...idCalls, ...queries, ...loops, ...mistakes];
const lasting = [...basics, ...prefabs, ...listeners, ...hooks, ...tracking];
const everything = [...lasting, ...lifetime];

function play({ random, scenes }: Run, operations: Operation[], steps: number): void {
  for (let i = 0; i < steps; i++) {
    const scene = random.pick(scenes);
    const step = random.weighted(operations).plan(scene);
    if (step) performAndCheck(scene, step);
  }
  scenes.forEach(compareWorld);
}

function inWorlds(count: number, operations: Operation[]): (run: Run) => void {
  return (run) => {
    while (run.scenes.length < count) new Scene(run);
    play(run, operations, 300 * count);
  };
}

/** Leaves few entities, and free ids of which the next lie around the engine's borders of 64, 128 and 8192. */
function scatterIds(scene: Scene): void {
  performAndCheck(scene, spawnMany(scene, 8400, []));
  const all = [...scene.reference.living.values()].slice(1);
  const isAtBorder = ({ id }: { id: number }) => (id + 2) % 64 < 4 && (id < 300 || id > 8000);
  const inland = all.filter((being) => !isAtBorder(being));
  for (const group of [inland, ...scene.random.shuffled(all.filter(isAtBorder)).map((being) => [being])]) {
    const ids = Uint32Array.from(group, (being) => being.id);
    performAndCheck(scene, destroyMany(scene, group, ids));
  }
}

// Loading and warming up cost more than most tests do, so they share these two.
const [untracked, tracked] = [await loadSubject(), await loadSubject()];

function playSeeds(count: number, scenario: (run: Run) => void, subject = tracked): void {
  for (const seed of seeds(count)) playSeed(subject, seed, scenario);
}

afterEach(() => void vi.unstubAllGlobals());

describe('random calls do what a naive reference does', { timeout: TIMEOUT }, () => {
  test('with no listener or tracker', () => playSeeds(1, inWorlds(1, [...basics, ...lifetime]), untracked));

  test('with prefabs and no listener', () =>
    playSeeds(3, inWorlds(1, [...basics, ...prefabs, ...lifetime]), untracked));

  test('with listeners and no tracker', () =>
    playSeeds(2, inWorlds(1, [...basics, ...listeners, ...hooks]), untracked));

  test('with listeners, trackers and restarts', () => playSeeds(4, inWorlds(1, everything)));

  test('in three worlds at once', () => playSeeds(1, inWorlds(3, everything)));

  test('with ids far apart', () =>
    playSeeds(1, (run) => {
      scatterIds(new Scene(run));
      play(run, lasting, 200);
    }));

  test('with crowds that fill whole words of ids', () =>
    playSeeds(1, (run) => {
      const crowd = (scene: Scene) => (scene.reference.living.size < 100 ? spawnMany(scene, 200) : undefined);
      new Scene(run);
      play(run, [...lasting, { weight: 30, plan: crowd }], 150);
    }));

  test("when the realm's first trackers are made in a world that is under way", async () => {
    // Each seed needs an engine of its own, and a process has room for only so many.
    for (const seed of seeds(1).slice(0, 40)) {
      playSeed(await loadSubject(), seed, (run) => {
        inWorlds(1, [...basics, ...listeners])(run);
        play(run, lasting, 300);
      });
    }
  });

  test('where code cannot be generated', async () => {
    const subject = await loadSubject();
    const construct = () => {
      throw new EvalError('Code generation from strings disallowed');
    };
    vi.stubGlobal('Function', new Proxy(Function, { construct }));
    for (const seed of seeds(1)) playSeed(subject, seed, inWorlds(1, everything));
  });
});
