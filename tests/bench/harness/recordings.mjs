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
 * @param {Recording} recording
 */
export async function writeRecording(name, recording) {
  const path = join(folder, `${name}.json`);
  writeFileSync(path, await formatted(path, JSON.stringify(recording)));
}

/** @returns {Map<string, Recording>} By suite, in alphabetical order. */
export function readRecordings() {
  const names = readdirSync(folder).map((file) => basename(file, '.json'));
  return new Map(
    names.sort().map((name) => [name, JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'))]),
  );
}
