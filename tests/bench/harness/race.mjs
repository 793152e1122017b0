import { StepError } from '../../../wasm-build/toolchain/commands.mjs';

/** @typedef {{ rounds: number, roundMs: number, warmUpMs: number }} Schedule */
/** @typedef {Map<string, number[]>} Rounds Each contender's nanoseconds an item, round by round. */

/**
 * @typedef {object} Outcome
 * @property {Rounds} rounds
 * @property {Map<string, Record<string, number>>} figures What else each contender has measured.
 * @property {string[]} stopped Those that ran past the suite's `limitMs`.
 */

/**
 * Where contenders run.
 * @typedef {object} Host
 * @property {string} version
 * @property {() => Process | Promise<Process>} start
 * @property {() => Promise<void>} [settle] Waits for the host's own work on new processes to end.
 * @property {() => Promise<void>} [close]
 */

/**
 * @typedef {object} Process
 * @property {(request: string, ...args: unknown[]) => Promise<any>} ask See responder.mjs.
 * @property {() => Promise<unknown>} stop
 */

/**
 * @param {Host} host
 * @param {string} name
 * @returns {Promise<Process & { name: string }>}
 */
async function startRunner(host, name) {
  const { ask, stop } = await host.start();
  return {
    name,
    stop,
    ask: (request, ...args) =>
      ask(request, ...args).catch((/** @type {Error} */ error) => {
        throw new StepError(`"${name}" failed in ${request}: ${error.message}`);
      }),
  };
}

/**
 * @template Value
 * @param {Promise<Value>} promise
 * @param {number | undefined} milliseconds
 * @returns {Promise<Value | undefined>} Nothing if it takes longer.
 */
function within(promise, milliseconds) {
  if (milliseconds === undefined) return promise;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds);
    void promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * Runs one case. Only one contender works at a time, and they take turns in short rounds, so that a slow
 * spell of the machine falls on all of them.
 * @param {Host} host
 * @param {import('./suite.mjs').Suite} suite
 * @param {number} caseIndex
 * @param {string[]} filters Parts of contenders' names; none means every contender.
 * @param {Schedule} schedule
 * @returns {Promise<Outcome>}
 */
export async function race(host, suite, caseIndex, filters, { rounds, roundMs, warmUpMs }) {
  const names = Object.keys(suite.contenders).filter((name) => matches(name, filters));
  const started = await Promise.all(names.map((name) => startRunner(host, name)));
  try {
    const entered = await Promise.all(started.map((runner) => runner.ask('open', caseIndex, runner.name)));
    const runners = new Set(started.filter((_, i) => entered[i]));
    await Promise.all([...runners].map((runner) => runner.ask('check')));
    await host.settle?.();

    /** @type {Outcome} */
    const outcome = { rounds: new Map(), figures: new Map(), stopped: [] };
    // Round 0 is the warm-up.
    for (let round = 0; round <= rounds; round++) {
      for (const runner of runners) {
        const { name } = runner;
        const time = await within(runner.ask('measure', round === 0 ? warmUpMs : roundMs), suite.limitMs);
        if (time === undefined) {
          await runner.stop();
          runners.delete(runner);
          outcome.rounds.delete(name);
          outcome.stopped.push(name);
        } else if (round === 0) outcome.rounds.set(name, []);
        else outcome.rounds.get(name)?.push(time);
      }
    }
    for (const runner of runners) outcome.figures.set(runner.name, await runner.ask('figures'));
    await Promise.all([...runners].map((runner) => runner.ask('check').then(() => runner.ask('close'))));
    return outcome;
  } finally {
    await Promise.all(started.map((runner) => runner.stop()));
  }
}

/**
 * @param {string} name
 * @param {string[]} filters
 * @returns {boolean}
 */
export function matches(name, filters) {
  return filters.length === 0 || filters.some((part) => name.includes(part));
}
