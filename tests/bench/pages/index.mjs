// The files under docs/ that are made from the recorded results.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../wasm-build/source-hash.mjs';
import { formatted } from '../harness/formatted.mjs';
import { readRecordings } from '../harness/recordings.mjs';
import { benchmarksPage } from './benchmarks.mjs';
import { charts } from './charts.mjs';

/** @returns {Promise<Map<string, string>>} What each file should hold, by its path. */
export async function generatePages() {
  const recordings = readRecordings();
  const files = new Map();
  const benchmarks = join(root, 'docs/benchmarks.md');
  files.set(benchmarks, await formatted(benchmarks, benchmarksPage(recordings)));
  for (const [name, svg] of Object.entries(charts(recordings)))
    files.set(join(root, 'docs/images', name), svg);
  return files;
}

export async function writePages() {
  for (const [path, text] of await generatePages()) writeFileSync(path, text);
}
