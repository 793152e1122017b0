// One contender in one case, in Node or on a page. It works only when asked, and answers each request.
import { median } from './median.mjs';

/** @typedef {import('./suite.mjs').Trial} Trial */

/**
 * @param {Trial} trial
 * @param {number} milliseconds
 * @param {number} sampleMs Runs that are shorter than this are timed several at once.
 * @returns {Promise<number>} The median milliseconds of a run.
 */
async function timeRuns({ run, prepare }, milliseconds, sampleMs) {
  if (!run) throw new Error('A trial needs run or measure.');
  const times = [];
  const deadline = performance.now() + milliseconds;
  let batch = 1;
  do {
    const preparing = prepare?.();
    if (preparing instanceof Promise) await preparing;
    const start = performance.now();
    for (let i = 0; i < batch; i++) {
      const running = run();
      if (running instanceof Promise) await running;
    }
    const time = performance.now() - start;
    if (time < sampleMs && !prepare) batch *= 2;
    else times.push(time / batch);
  } while (performance.now() < deadline || times.length === 0);
  return median(times);
}

/**
 * @param {import('./suite.mjs').Suite} suite
 * @returns {Record<string, (...args: any[]) => Promise<unknown>>} The answer to each request.
 */
export function responder({ contenders, cases, sampleMs = 0 }) {
  /** @type {Trial} */
  let trial;
  return {
    async open(caseIndex, name) {
      const made = await contenders[name](cases[caseIndex]);
      if (made) trial = made;
      return made !== undefined;
    },
    async check() {
      await trial.check();
    },
    async measure(milliseconds) {
      const time = await (trial.measure?.(milliseconds) ?? timeRuns(trial, milliseconds, sampleMs));
      return (time * 1e6) / trial.items;
    },
    async figures() {
      return (await trial.figures?.()) ?? {};
    },
    async close() {
      await trial.close?.();
    },
  };
}
