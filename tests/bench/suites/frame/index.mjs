import { median } from '../../harness/median.mjs';
import { ENTITIES, frames } from './scenario.mjs';

const MOST_FRAMES = 2000;
const MOST_MS = 4000;

/**
 * Times frames one by one, with the pauses of the garbage collector that fall in them.
 * @param {() => void} run
 * @returns {Record<string, number>}
 */
function timeFrames(run) {
  const times = [];
  const deadline = performance.now() + MOST_MS;
  while (times.length < MOST_FRAMES && performance.now() < deadline) {
    const start = performance.now();
    run();
    times.push(performance.now() - start);
  }
  const slowest = times.sort((a, b) => a - b)[Math.ceil(times.length * 0.99) - 1];
  return {
    'ms a frame, median': median(times),
    ...(times.length >= 100 && { 'ms a frame, 99th percentile': slowest }),
  };
}

/**
 * What a frame adds to V8's heap and to ArrayBuffers, with what collections in it free counted back in.
 * @param {() => void} run
 * @returns {Promise<number>} The median bytes.
 */
async function bytesAllocated(run) {
  const { GCProfiler } = await import('node:v8');
  /** @param {() => void} work */
  const measure = (work) => {
    const profiler = new GCProfiler();
    profiler.start();
    const before = process.memoryUsage();
    work();
    const after = process.memoryUsage();
    let bytes = after.heapUsed - before.heapUsed + Math.max(0, after.arrayBuffers - before.arrayBuffers);
    for (const { beforeGC, afterGC } of profiler.stop().statistics) {
      bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
    }
    return bytes;
  };
  const typical = (/** @type {() => void} */ work) => median(Array.from({ length: 11 }, () => measure(work)));
  return typical(run) - typical(() => {});
}

/**
 * @param {() => Promise<{ default: import('./scenario.mjs').MakeScene }>} load
 * @param {boolean} usesRelation
 * @returns {(params: { host: string }) => Promise<import('../../harness/suite.mjs').Trial>}
 */
const contender =
  (load, usesRelation) =>
  async ({ host }) => {
    const { run, check } = frames((await load()).default, usesRelation);
    const figures = async () => ({
      ...timeFrames(run),
      ...(host === 'Node' && { 'kB allocated in a frame': (await bytesAllocated(run)) / 1000 }),
    });
    return { items: ENTITIES, run, check, figures };
  };

/** @type {import('../../harness/suite.mjs').Suite<{ host: 'Node' | 'Chromium' }>} */
export default {
  title: 'movement, a hierarchy, 1% churn, tracking and an upload, on 20,000 entities; an item is an entity',
  cases: [
    { name: 'Node', host: 'Node' },
    { name: 'Chromium', host: 'Chromium' },
  ],
  contenders: {
    'parvi, relation': contender(() => import('./parvi.mjs'), true),
    'koota, relation': contender(() => import('./koota.mjs'), true),
    'bitECS, relation': contender(() => import('./bitecs.mjs'), true),
    'parvi, parent ids': contender(() => import('./parvi.mjs'), false),
    'bitECS, parent ids': contender(() => import('./bitecs.mjs'), false),
  },
  ratios: [
    {
      label: 'relation against the best peer',
      of: 'parvi, relation',
      over: ['koota, relation', 'bitECS, relation'],
    },
    { label: 'parent ids against bitECS', of: 'parvi, parent ids', over: 'bitECS, parent ids' },
  ],
};
