// Lays out results as Markdown, for the terminal and for docs/benchmarks.md.
import { figure, table } from './table.mjs';

/** @typedef {import('./summary.mjs').CaseSummary} CaseSummary */
/** @typedef {import('./summary.mjs').RatioSummary} RatioSummary */

// GitHub shows about this many columns beside a row's name without scrolling. A ratio's cell also holds its target.
const MAX_TIME_COLUMNS = 6;
const MAX_RATIO_COLUMNS = 4;

/**
 * One table, or several if it would be too wide. The cases are its columns if there are few, and its rows otherwise.
 * @param {string} heading
 * @param {CaseSummary[]} cases
 * @param {(summary: CaseSummary) => Record<string, string>} cellsOf A case's cells, by contender or by ratio.
 * @param {number} maxColumns
 * @returns {string[]}
 */
function tables(heading, cases, cellsOf, maxColumns) {
  const filled = cases
    .map((summary) => ({ name: summary.name, cells: cellsOf(summary) }))
    .filter(({ cells }) => Object.keys(cells).length > 0);
  const keys = [...new Set(filled.flatMap(({ cells }) => Object.keys(cells)))];
  if (keys.length === 0) return [];
  if (cases.length <= maxColumns) {
    const rows = keys.map((key) => [key, ...filled.map(({ cells }) => cells[key] ?? '')]);
    return [table([heading, ...filled.map(({ name }) => name)], rows)];
  }
  const count = Math.ceil(keys.length / maxColumns);
  return Array.from({ length: count }, (_, i) => {
    const columns = keys.slice(
      Math.floor((i * keys.length) / count),
      Math.floor(((i + 1) * keys.length) / count),
    );
    const rows = filled
      .filter(({ cells }) => columns.some((key) => key in cells))
      .map(({ name, cells }) => [name, ...columns.map((key) => cells[key] ?? '')]);
    return table([heading, ...columns], rows);
  });
}

/**
 * @template Value
 * @param {Record<string, Value> | undefined} values
 * @param {(value: Value) => string} print
 * @returns {Record<string, string>}
 */
function printEach(values, print) {
  return Object.fromEntries(Object.entries(values ?? {}).map(([key, value]) => [key, print(value)]));
}

/**
 * @param {RatioSummary} ratio
 * @returns {string}
 */
export function ratioCell({ value, atLeast, atMost, met }) {
  if (met === undefined) return figure(value);
  return `${figure(value)} (${atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`} ${met ? 'met' : 'MISSED'})`;
}

/**
 * The times, then the ratios beside their targets, then each other figure.
 * @param {CaseSummary[]} cases
 * @param {number} [limitMs] The suite's limit for a turn.
 * @returns {string}
 */
export function report(cases, limitMs) {
  /** @param {number | null} time */
  const timeCell = (time) => (time === null ? `over ${Number(limitMs) / 1000} s` : figure(time));
  const headings = new Set(cases.flatMap(({ figures }) => Object.keys(figures ?? {})));
  const disturbed = cases.filter((summary) => summary.disturbed).map(({ name }) => name);
  return [
    ...tables('ns an item', cases, ({ nanoseconds }) => printEach(nanoseconds, timeCell), MAX_TIME_COLUMNS),
    ...tables('ratio (target)', cases, ({ ratios }) => printEach(ratios, ratioCell), MAX_RATIO_COLUMNS),
    ...[...headings].flatMap((heading) =>
      tables(heading, cases, ({ figures }) => printEach(figures?.[heading], figure), MAX_TIME_COLUMNS),
    ),
    ...(disturbed.length > 0
      ? [`Other programs were running around these cases: ${disturbed.join('; ')}.`]
      : []),
  ].join('\n\n');
}

/**
 * @param {import('./recordings.mjs').SizeRecording} recording
 * @returns {string}
 */
export function sizeReport({ compared, entryPoints, disturbed }) {
  const rows = Object.entries(compared).map(([label, { parvi, koota }]) => [
    label,
    ...[parvi, koota, parvi / koota].map(figure),
  ]);
  const added = Object.entries(entryPoints).map(([name, size]) => [`\`${name}\``, figure(size)]);
  return [
    table(['', 'parvi', 'koota', 'parvi over koota'], rows),
    table(['Every export of', 'adds, kB with gzip'], added),
    ...(disturbed ? ['Other programs were running around the starts.'] : []),
  ].join('\n\n');
}
