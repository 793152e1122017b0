// Generates every figure in docs/performance.md and the README, so that a new recording cannot leave one stale.
import { ratioCell } from '../harness/report.mjs';
import { figure, table } from '../harness/table.mjs';
import { GAINS, HEADLINES, LOSSES } from './comparisons.mjs';
import { select, selectCases } from './select.mjs';

/** @typedef {import('./select.mjs').Recordings} Recordings */
/** @typedef {import('../harness/recordings.mjs').SizeRecording} SizeRecording */

/** @param {number} value */
const twoDigits = (value) => (value >= 9.95 ? value.toFixed(0) : value.toPrecision(2));

/** @param {number[]} values */
const range = (values) =>
  [...new Set([Math.min(...values), Math.max(...values)].map(twoDigits))].join(' to ');

/** @type {(words: string, suite: string) => string} */
const link = (words, suite) => `[${words}](benchmarks.md#${suite})`;

/**
 * @param {Recordings} recordings
 * @returns {string}
 */
function battleTable(recordings) {
  const cases = selectCases(recordings, 'battle');
  const ratios = Object.keys(cases[0].ratios).map((label) => [
    `Times as fast, ${label}`,
    ...cases.map((summary) => ratioCell(select(summary.ratios, label))),
  ]);
  const heading = '% of the frame inside the engine';
  const shares = ['1 thread', '2 threads'].map((threads) => [
    `${heading}, ${threads}`,
    ...cases.map(({ figures = {} }) =>
      figure(select(select(figures, heading), `parvi, ${threads}, engine calls timed`)),
    ),
  ]);
  const loses = cases.some((summary) => select(summary.ratios, '1 thread over bitECS').value < 1);
  const verdict = loses ? 'On one thread, parvi plays this game more slowly than bitECS does.\n\n' : '';
  return verdict + table(['', ...cases.map(({ name }) => name)], [...ratios, ...shares]);
}

/**
 * @param {Recordings} recordings
 * @param {import('./comparisons.mjs').Comparison[]} comparisons
 * @param {string} [heading]
 * @returns {string}
 */
function comparisonTable(recordings, comparisons, heading = 'Work, on one thread') {
  const rows = comparisons.map(({ work, beside, suite, cases, ratios }) => {
    const values = selectCases(recordings, suite, cases).flatMap((summary) =>
      ratios.map((label) => select(summary.ratios, label).value),
    );
    return [link(work, suite), beside, range(values)];
  });
  return table([heading, 'Beside', 'Times as fast'], rows, 2);
}

/**
 * @param {Recordings} recordings
 * @returns {string} A count of the targets, and a row for each suite that misses any, with its widest miss.
 */
export function missedTargets(recordings) {
  const targets = [...recordings].flatMap(([suite, { cases }]) =>
    cases.flatMap(({ name, ratios }) =>
      Object.entries(ratios)
        .filter(([, { met }]) => met !== undefined)
        .map(([label, ratio]) => ({ suite, name, label, ...ratio })),
    ),
  );
  /** @param {import('../harness/summary.mjs').RatioSummary} ratio */
  const gap = ({ value, atLeast = 0, atMost = Infinity }) => Math.max(atLeast / value, value / atMost);
  const rows = [...recordings.keys()].flatMap((suite) => {
    const own = targets.filter((target) => target.suite === suite);
    const missed = own.filter(({ met }) => !met).sort((a, b) => gap(b) - gap(a));
    if (missed.length === 0) return [];
    const [{ name, label, value, atLeast, atMost }] = missed;
    const target = atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`;
    return [
      [
        link(suite, suite),
        `${missed.length} of ${own.length}`,
        `${name} (${label})`,
        value.toPrecision(3),
        target,
      ],
    ];
  });
  const count = `${targets.filter(({ met }) => met).length} of the ${targets.length} ratios that have a target meet it.`;
  return `${count}\n\n${table(['Suite', 'Missed', 'The widest miss', 'Ratio', 'Target'], rows, 3)}`;
}

/**
 * @param {SizeRecording} recording
 * @returns {string}
 */
function sizes({ compared, entryPoints }) {
  const app = select(compared, 'A small app, kB with gzip');
  const start = select(compared, 'Its start in Chromium, ms');
  const { 'parvi/compile': compiler, ...others } = entryPoints;
  return `A small app is ${twoDigits(app.parvi)} kB with gzip, where the same app on koota is ${twoDigits(app.koota)} kB.
In Chromium it starts in ${twoDigits(start.parvi)} ms, against ${twoDigits(start.koota)} ms.
\`parvi/compile\` adds ${twoDigits(compiler)} kB with its parser, and each other entry point ${range(Object.values(others))} kB.`;
}

/**
 * @param {Recordings} recordings
 * @returns {string}
 */
function conditions(recordings) {
  const all = [...recordings.values()];
  const hosts = new Set(all.flatMap(({ cases }) => cases.map(({ host }) => host)));
  const machines = new Set(all.map(({ machine }) => machine));
  return `The figures are from ${[...hosts].join(' and ')}, on ${[...machines].join(' and on ')}.`;
}

/**
 * @param {Recordings} recordings
 * @param {SizeRecording} size
 * @returns {Record<string, string>} The text of each marked region.
 */
export function performanceRegions(recordings, size) {
  return {
    battle: battleTable(recordings),
    gains: comparisonTable(recordings, GAINS),
    losses: comparisonTable(recordings, LOSSES),
    size: sizes(size),
    missed: missedTargets(recordings),
    conditions: conditions(recordings),
  };
}

/**
 * @param {Recordings} recordings
 * @param {SizeRecording} size
 * @returns {Record<string, string>} The text of each region that the README marks.
 */
export function readmeRegions(recordings, size) {
  const headlines = comparisonTable(recordings, HEADLINES, 'Work');
  return { headlines: headlines.replaceAll('](', '](docs/'), size: sizes(size) };
}
