import { fork } from 'node:child_process';
import { StepError } from '../../../wasm-build/toolchain/commands.mjs';
import { loadSuite } from './suite.mjs';

/** @typedef {{ rounds: number, roundMs: number, warmUpMs: number }} Schedule */
/** @typedef {Map<string, number[]>} Rounds Each contender's nanoseconds an item, round by round. */

/** A contender's process. */
class Runner {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.child = fork(new URL('contender.mjs', import.meta.url), {
      execArgv: ['--max-old-space-size=4096'],
      env: { ...process.env, NODE_ENV: 'production' },
      // Some peers print a banner.
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.exited = new Promise((resolve) => this.child.once('exit', resolve));
  }

  /**
   * @param {string} request
   * @param {...unknown} args
   * @returns {Promise<any>}
   */
  ask(request, ...args) {
    return new Promise((resolve, reject) => {
      const fail = () => reject(new StepError(`"${this.name}" failed in ${request}.`));
      void this.exited.then(fail);
      this.child.once('message', (/** @type {{ answer: unknown }} */ { answer }) => resolve(answer));
      this.child.send([request, ...args], (error) => error && fail());
    });
  }
}

/**
 * Runs one case. Only one contender works at a time, and they take turns in short rounds, so that a slow
 * spell of the machine falls on all of them.
 * @param {string} url The suite.
 * @param {number} caseIndex
 * @param {string[]} filters Parts of contenders' names; none means every contender.
 * @param {Schedule} schedule
 * @returns {Promise<Rounds>}
 */
export async function race(url, caseIndex, filters, { rounds, roundMs, warmUpMs }) {
  const names = Object.keys((await loadSuite(url)).contenders);
  const started = names.filter((name) => matches(name, filters)).map((name) => new Runner(name));
  try {
    const entered = await Promise.all(
      started.map((runner) => runner.ask('open', url, caseIndex, runner.name)),
    );
    const runners = started.filter((_, i) => entered[i]);
    await Promise.all(runners.map((runner) => runner.ask('check')));
    for (const runner of runners) await runner.ask('measure', warmUpMs);

    /** @type {Rounds} */
    const results = new Map(runners.map(({ name }) => [name, []]));
    for (let round = 0; round < rounds; round++) {
      for (const runner of runners) results.get(runner.name)?.push(await runner.ask('measure', roundMs));
    }
    await Promise.all(runners.map((runner) => runner.ask('check').then(() => runner.ask('close'))));
    return results;
  } finally {
    for (const { child } of started) child.kill();
    await Promise.all(started.map(({ exited }) => exited));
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
