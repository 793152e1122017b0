import { median } from '../../harness/median.mjs';

/** @typedef {import('./scenario.js').Game} Game */
/** @typedef {import('../../harness/suite.mjs').Trial} Trial */

const UNITS = 50_000;

/** After 12 seconds the armies fight in every pass. */
const FIRST_TIMED_TICK = 360;

/** Each round goes on from the last, so a round covers the same ticks for every contender. */
const TICKS_IN_ROUND = 15;

/** The example is TypeScript. A page gets it from the bundler, and Node from tsx. */
async function allowTypeScript() {
  if (typeof document !== 'undefined') return;
  // A variable hides the import from the bundler.
  const loader = 'tsx/esm/api';
  // The project's tsconfig would resolve `parvi` to the sources and not to dist/.
  (await import(loader)).register({ tsconfig: false });
}

/**
 * @param {Game} game
 * @param {() => number} [engineMs] The time that has passed inside the engine.
 * @returns {Promise<Trial>}
 */
async function trialOf(game, engineMs) {
  for (let tick = 0; tick < FIRST_TIMED_TICK; tick++) await game.frame();
  /** @type {{ ms: number, inEngine: number }[]} */
  const rounds = [];
  return {
    items: UNITS,
    async measure() {
      const [before, start] = [engineMs?.() ?? 0, performance.now()];
      for (let tick = 0; tick < TICKS_IN_ROUND; tick++) await game.frame();
      const ms = performance.now() - start;
      rounds.push({ ms: ms / TICKS_IN_ROUND, inEngine: ((engineMs?.() ?? 0) - before) / ms });
      return ms / TICKS_IN_ROUND;
    },
    async check() {
      const { attackers } = game.totals;
      await game.frame();
      if (game.totals.attackers - attackers < 1000) throw new Error('The armies are not fighting.');
      if (game.instances.some(({ matrices }) => matrices.length === 0))
        throw new Error('A model is not in view.');
    },
    figures: () => ({
      'ms a frame': median(rounds.slice(1).map(({ ms }) => ms)),
      ...(engineMs && {
        '% of the frame inside the engine': 100 * median(rounds.slice(1).map(({ inEngine }) => inEngine)),
      }),
      'shots fired': game.totals.fired,
      'units lost': game.totals.deaths,
    }),
  };
}

/**
 * @param {number} threads
 * @param {boolean} timesEngine
 * @returns {() => Promise<Trial>}
 */
const parvi = (threads, timesEngine) => async () => {
  await allowTypeScript();
  const engineMs = timesEngine ? (await import('./engine-clock.js')).startEngineClock() : undefined;
  return trialOf((await import('./parvi.js')).createGame(UNITS, threads), engineMs);
};

/**
 * @param {() => Promise<{ createGame(count: number): Game }>} load
 * @returns {() => Promise<Trial>}
 */
const peer = (load) => async () => {
  await allowTypeScript();
  return trialOf((await load()).createGame(UNITS));
};

/** @type {import('../../harness/suite.mjs').Suite<{ host: 'Node' | 'Chromium' }>} */
export default {
  title: 'a frame of Battle with 50,000 units, with transforms, culling and packing; an item is a unit',
  cases: [
    { name: 'Node', host: 'Node' },
    { name: 'Chromium', host: 'Chromium' },
  ],
  async setUp() {
    await allowTypeScript();
    const { expectAgreement } = await import('./agreement.js');
    const games = {
      parvi: (await import('./parvi.js')).createGame(UNITS),
      bitECS: (await import('./peers/bitecs.js')).createGame(UNITS),
      koota: (await import('./peers/koota.js')).createGame(UNITS),
    };
    await expectAgreement(games, FIRST_TIMED_TICK + 12 * TICKS_IN_ROUND, 0.05);
  },
  contenders: {
    'parvi, 1 thread': parvi(1, false),
    'parvi, 2 threads': parvi(2, false),
    bitECS: peer(() => import('./peers/bitecs.js')),
    koota: peer(() => import('./peers/koota.js')),
    'parvi, 1 thread, engine calls timed': parvi(1, true),
    'parvi, 2 threads, engine calls timed': parvi(2, true),
  },
  ratios: [
    { label: '1 thread over bitECS', of: 'parvi, 1 thread', over: 'bitECS', atLeast: 4 },
    { label: '2 threads over bitECS', of: 'parvi, 2 threads', over: 'bitECS', atLeast: 6.5 },
    { label: '1 thread over koota', of: 'parvi, 1 thread', over: 'koota' },
  ],
};
