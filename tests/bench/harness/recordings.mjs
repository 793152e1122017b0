// The results that are kept in the repository, one file for each suite. The docs are generated from them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { root } from '../../../wasm-build/source-hash.mjs';
import { formatted } from './formatted.mjs';

/**
 * @typedef {object} Recording
 * @property {string} title
 * @property {string} machine
 * @property {string} date
 * @property {number} rounds
 * @property {number} [limitMs]
 * @property {import('./summary.mjs').CaseSummary[]} cases
 */

/**
 * What `npm run size` measures.
 * @typedef {object} SizeRecording
 * @property {string} machine
 * @property {string} date
 * @property {number} rounds
 * @property {string[]} hosts
 * @property {boolean} disturbed Whether other programs were at work just before or after the starts.
 * @property {Record<string, { parvi: number, koota: number }>} compared By what was measured, with its unit.
 * @property {Record<string, number>} entryPoints The kB with gzip that each one adds.
 */

/** The name of the one recording that is not a suite's. */
export const SIZE = 'size-and-start-up';

const folder = join(root, 'tests/bench/results');

/** @returns {{ machine: string, date: string }} */
export function hereAndNow() {
  return {
    machine: `${availableParallelism()} cores of ${cpus()[0]?.model}`,
    date: new Date().toISOString().slice(0, 10),
  };
}

/**
 * @param {string} name
 * @param {Recording | SizeRecording} recording
 */
export async function writeRecording(name, recording) {
  const path = join(folder, `${name}.json`);
  writeFileSync(path, await formatted(path, JSON.stringify(recording)));
}

/** @param {string} name */
const read = (name) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));

/** @returns {Map<string, Recording>} By suite, in alphabetical order. */
export function readRecordings() {
  const names = readdirSync(folder).map((file) => basename(file, '.json'));
  const suites = names.filter((name) => name !== SIZE).sort();
  return new Map(suites.map((name) => [name, read(name)]));
}

/** @returns {SizeRecording} */
export function readSizeRecording() {
  return read(SIZE);
}
