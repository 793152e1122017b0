// koota patches Number.prototype, which is safe here because Vitest gives each file a process of its own.
// Where a move holds back, a comment names the fault of koota's that it avoids.
import { expect, test } from 'vitest';
import { changes, spawn } from './changes.js';
import { Game } from './game.js';
import { reads } from './queries.js';
import { Tracking, TRACKING_QUERIES } from './tracking.js';

const SEEDS = Number(process.env.PARVI_SEEDS ?? 40);
const STEPS = 150;

test(
  'random programs give the same results and fire the same hooks as in koota',
  { timeout: SEEDS * 1000 },
  () => {
    const matched = new Set<string | undefined>();
    for (let seed = 1; seed <= SEEDS; seed++) {
      const game = new Game(seed);
      let tracking = new Tracking(game);
      for (let step = 0; step < STEPS; step++) {
        if (game.below(200) === 0) {
          game.both('reset', (side) => side.reset(), 'in any order');
          game.reordered.clear();
          tracking = new Tracking(game);
        }
        (game.parvi.living().length < 4 ? spawn : game.pick([...changes, ...reads]))(game);
        matched.add(tracking.runOne());
        game.compareAll();
      }
    }
    matched.delete(undefined);
    expect(matched.size, 'tracking queries that matched something').toBe(TRACKING_QUERIES);
  },
);
