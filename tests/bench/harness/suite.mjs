// A suite is suites/NAME.mjs or suites/NAME/index.mjs, with a `Suite` as its default export. Its notes are
// suites/NAME.md or suites/NAME/README.md, with no heading: they say how each contender is written and checked,
// and docs/benchmarks.md prints them above the suite's tables.
import { existsSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/**
 * @template [Case=any]
 * @typedef {object} Suite
 * @property {string} title What is timed and, after a semicolon, what an item is. It follows "The suite times".
 * @property {(Case & { name: string, host?: 'Node' | 'Chromium' })[]} cases The rows. Each is given to every
 *   contender. A suite with a case in Chromium is bundled, so it may import from `node:` only with `import()`.
 * @property {Record<string, (params: Case) => Trial | undefined | Promise<Trial | undefined>>} contenders
 *   Each runs in a process of its own, so it imports its library with `await import()`. One that returns
 *   nothing sits the case out.
 * @property {Ratio<Case>[]} ratios
 * @property {() => void | Promise<void>} [setUp] Runs once, before any contender.
 * @property {number} [sampleMs] Runs that are shorter are timed several at once. A page's clock needs this.
 * @property {number} [limitMs] A contender whose turn takes longer is stopped, and reported as such.
 */

/**
 * One contender, ready for one case. It has either `run` or `measure`.
 * @typedef {object} Trial
 * @property {number} items How many items one run handles.
 * @property {() => unknown} [run] The timed work. A promise is awaited.
 * @property {() => unknown} [prepare] Untimed work before each run.
 * @property {(milliseconds: number) => Promise<number>} [measure] For a contender with its own clock: runs
 *   for about that long and returns the median milliseconds of a run.
 * @property {() => unknown} check Throws if the work is wrong. Called before the first round and after the last.
 * @property {() => Record<string, number> | Promise<Record<string, number>>} [figures] Called after the last
 *   round. Each key is the heading of one more table.
 * @property {() => unknown} [close]
 */

/**
 * The time of `over` divided by the time of `of`: how many times faster `of` is.
 * @template [Case=any]
 * @typedef {object} Ratio
 * @property {string} label
 * @property {string} of
 * @property {string | string[]} over Of several, the fastest counts.
 * @property {number | ((params: Case) => number)} [atLeast]
 * @property {number | ((params: Case) => number)} [atMost]
 * @property {(params: Case) => boolean} [where] The cases that the target is for. All by default.
 * @property {boolean} [onlyWhere] Leaves the ratio out of the other cases, which its label does not describe.
 */

const folder = new URL('../suites/', import.meta.url);

/** @returns {string[]} */
export function suiteNames() {
  return readdirSync(folder)
    .filter((entry) => !entry.endsWith('.md'))
    .map((entry) => entry.replace(/\.mjs$/, ''));
}

/**
 * @param {string} name
 * @returns {string} The URL of the suite's module.
 */
export function suiteUrl(name) {
  const file = new URL(`${name}.mjs`, folder);
  return (existsSync(file) ? file : new URL(`${name}/index.mjs`, folder)).href;
}

/**
 * @param {string} name
 * @returns {string} Where the suite's notes are, if it has any.
 */
export function notesPath(name) {
  const isFolder = existsSync(new URL(`${name}/`, folder));
  return fileURLToPath(new URL(isFolder ? `${name}/README.md` : `${name}.md`, folder));
}

/**
 * @param {string} url
 * @returns {Promise<Suite>}
 */
export async function loadSuite(url) {
  return (await import(url)).default;
}
