// The files that are made from the recorded results.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../wasm-build/source-hash.mjs';
import { formatted } from '../harness/formatted.mjs';
import { readRecordings, readSizeRecording } from '../harness/recordings.mjs';
import { benchmarksPage } from './benchmarks.mjs';
import { charts } from './charts.mjs';
import { performanceRegions, readmeRegions } from './performance.mjs';
import { fillRegions } from './regions.mjs';

/** @returns {Promise<Map<string, string>>} What each file should hold, by its path. */
export async function generatePages() {
  const recordings = readRecordings();
  const size = readSizeRecording();
  const [benchmarks, performance] = [join(root, 'docs/benchmarks.md'), join(root, 'docs/performance.md')];
  const summary = fillRegions(readFileSync(performance, 'utf8'), performanceRegions(recordings, size));
  const readme = join(root, 'README.md');
  const front = fillRegions(readFileSync(readme, 'utf8'), readmeRegions(recordings, size));
  const files = new Map([
    [readme, await formatted(readme, front)],
    [benchmarks, await formatted(benchmarks, benchmarksPage(recordings, size), { proseWrap: 'always' })],
    [performance, await formatted(performance, summary)],
  ]);
  for (const [name, svg] of Object.entries(charts(recordings)))
    files.set(join(root, 'docs/images', name), svg);
  return files;
}

export async function writePages() {
  for (const [path, text] of await generatePages()) writeFileSync(path, text);
}
