import { describe, test } from 'vitest';
import { changes } from './operations/changes.js';
import { lifetime } from './operations/lifetime.js';
import { mistakes } from './operations/mistakes.js';
import { queries, tracking } from './operations/queries.js';
import { Turmoil } from './reentrant.js';
import { Scene, type Operation } from './scene.js';
import { loadSubject, playSeed, seeds, TIMEOUT } from './seeds.js';

async function playSeeds(count: number, operations: Operation[]): Promise<void> {
  const subject = await loadSubject();
  for (const seed of seeds(count)) {
    playSeed(subject, seed, (run) => {
      const turmoil = new Turmoil(new Scene(run), operations);
      for (let i = 0; i < 120; i++) turmoil.step();
    });
  }
}

describe('listeners stay in step with the world while callbacks throw', { timeout: TIMEOUT }, () => {
  test('and change it', () => playSeeds(25, changes));

  test('and change, query, misuse and restart it', () =>
    playSeeds(25, [...changes, ...queries, ...tracking, ...mistakes, ...lifetime]));
});
