// The process of one contender in one case. It works only when its parent asks, and answers each request.
import { median } from './median.mjs';
import { loadSuite } from './suite.mjs';

/** @typedef {import('./suite.mjs').Trial} Trial */

/**
 * @param {Trial} trial
 * @param {number} milliseconds
 * @returns {Promise<number>} The median milliseconds of a run.
 */
async function timeRuns({ run, prepare }, milliseconds) {
  if (!run) throw new Error('A trial needs run or measure.');
  const times = [];
  const deadline = performance.now() + milliseconds;
  do {
    const preparing = prepare?.();
    if (preparing instanceof Promise) await preparing;
    const start = performance.now();
    const running = run();
    if (running instanceof Promise) await running;
    times.push(performance.now() - start);
  } while (performance.now() < deadline);
  return median(times);
}

/** @type {Trial} */
let trial;

/** @type {Record<string, (...args: any[]) => Promise<unknown>>} */
const requests = {
  async open(url, caseIndex, name) {
    const { contenders, cases } = await loadSuite(url);
    const made = await contenders[name](cases[caseIndex]);
    if (made) trial = made;
    return made !== undefined;
  },
  async check() {
    await trial.check();
  },
  async measure(milliseconds) {
    return ((await (trial.measure?.(milliseconds) ?? timeRuns(trial, milliseconds))) * 1e6) / trial.items;
  },
  async close() {
    await trial.close?.();
  },
};

// A rejection ends this process with its stack on the terminal, which the parent reports as a failure.
process.on('message', (/** @type {[string, ...unknown[]]} */ [request, ...args]) => {
  void requests[request](...args).then((answer) => process.send?.({ answer }));
});
