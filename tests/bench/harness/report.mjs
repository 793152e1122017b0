import { median } from './median.mjs';

/** @typedef {import('./race.mjs').Rounds} Rounds */
/** @typedef {import('./suite.mjs').Ratio} Ratio */
/** @typedef {{ params: { name: string }, rounds: Rounds }} Result */

/**
 * Markdown with a column for each case: a table of times, then one of ratios beside their targets. Many cases
 * get a row each instead, in one table.
 * @param {import('./suite.mjs').Suite} suite
 * @param {Result[]} results
 * @returns {string}
 */
export function report(suite, results) {
  const cases = results.map(({ params }) => params.name);
  const times = Object.keys(suite.contenders).map((name) => [
    name,
    ...results.map(({ rounds }) => {
      const series = rounds.get(name);
      return series ? figure(median(series)) : '';
    }),
  ]);
  const ratios = suite.ratios.map((ratio) => [
    ratio.label,
    ...results.map((result) => ratioCell(ratio, result)),
  ]);
  if (cases.length > 6) {
    const [head, ...rows] = ['ns an item', ...cases].map((name, i) => [
      name,
      ...[...times, ...ratios].map((row) => row[i]),
    ]);
    return table(head, rows);
  }
  return `${table(['ns an item', ...cases], times)}\n\n${table(['ratio (target)', ...cases], ratios)}`;
}

/**
 * The median of the rounds' own ratios, since the two sides of a round ran at nearly the same time.
 * @param {Ratio} ratio
 * @param {Result} result
 * @returns {string}
 */
function ratioCell({ of, over, atLeast, atMost, where }, { params, rounds }) {
  const own = rounds.get(of);
  const rivals = [over].flat().flatMap((name) => {
    const series = rounds.get(name);
    return series ? [series] : [];
  });
  if (!own || rivals.length === 0) return '';
  const [fastest] = rivals.sort((a, b) => median(a) - median(b));
  const value = median(own.map((time, round) => fastest[round] / time));

  if ((atLeast ?? atMost) === undefined || where?.(params) === false) return figure(value);
  const met = value >= (atLeast ?? 0) && value <= (atMost ?? Infinity);
  return `${figure(value)} (${atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`} ${met ? 'met' : 'MISSED'})`;
}

/**
 * @param {number} value
 * @returns {string}
 */
export function figure(value) {
  return value >= 100 ? value.toFixed(0) : value.toFixed(value >= 10 ? 1 : 2);
}

/**
 * @param {string[]} head
 * @param {string[][]} rows Those with no figure are left out.
 * @returns {string}
 */
export function table(head, rows) {
  const lines = [head, ...rows.filter((row) => row.slice(1).some(Boolean))];
  const widths = head.map((_, i) => Math.max(3, ...lines.map((line) => line[i].length)));
  const rule = widths.map((width, i) => (i === 0 ? '-'.repeat(width) : `${'-'.repeat(width - 1)}:`));
  return [head, rule, ...lines.slice(1)]
    .map((line) => line.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))))
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
