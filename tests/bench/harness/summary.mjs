// Reduces the rounds of one case to the figures that are printed and recorded.
import { median } from './median.mjs';

/**
 * @typedef {object} CaseSummary
 * @property {string} name
 * @property {string} host Its name and version.
 * @property {boolean} disturbed Whether other programs were at work just before or after the case.
 * @property {Record<string, number | null>} nanoseconds Each contender's time for an item. Null if it was stopped.
 * @property {Record<string, RatioSummary>} ratios By label.
 * @property {Record<string, Record<string, number>>} [figures] Other measurements, by heading and contender.
 */

/**
 * @typedef {object} RatioSummary
 * @property {number} value
 * @property {number} [atLeast]
 * @property {number} [atMost]
 * @property {boolean} [met] Absent if there is no target. It is decided before the value is rounded.
 */

/**
 * @param {number} value
 * @returns {number} The value with the four digits that a recording keeps.
 */
export function rounded(value) {
  return Number(value.toPrecision(4));
}

/**
 * The value is the median of the rounds' own ratios, since the two sides of a round ran at nearly the same time.
 * @param {import('./suite.mjs').Ratio} ratio
 * @param {unknown} params
 * @param {import('./race.mjs').Rounds} rounds
 * @returns {RatioSummary | undefined} Nothing if the ratio is not for this case, or either side sat it out.
 */
function summarizeRatio({ of, over, atLeast: floor, atMost: ceiling, where, onlyWhere }, params, rounds) {
  if (onlyWhere && where?.(params) === false) return undefined;
  const own = rounds.get(of);
  const rivals = [over].flat().flatMap((name) => {
    const series = rounds.get(name);
    return series ? [series] : [];
  });
  if (!own || rivals.length === 0) return undefined;
  const [fastest] = rivals.sort((a, b) => median(a) - median(b));
  const value = median(own.map((time, round) => fastest[round] / time));

  const atLeast = typeof floor === 'function' ? floor(params) : floor;
  const atMost = typeof ceiling === 'function' ? ceiling(params) : ceiling;
  if ((atLeast ?? atMost) === undefined || where?.(params) === false) return { value: rounded(value) };
  const met = value >= (atLeast ?? 0) && value <= (atMost ?? Infinity);
  return { value: rounded(value), atLeast, atMost, met };
}

/**
 * @param {Pick<import('./suite.mjs').Suite, 'contenders' | 'ratios'>} suite
 * @param {unknown} params The case.
 * @param {import('./race.mjs').Outcome} outcome
 * @returns {Pick<CaseSummary, 'nanoseconds' | 'ratios' | 'figures'>}
 */
export function summarize(suite, params, { rounds, figures, stopped }) {
  /** @type {Pick<CaseSummary, 'nanoseconds' | 'ratios' | 'figures'>} */
  const summary = { nanoseconds: {}, ratios: {} };
  for (const name of Object.keys(suite.contenders)) {
    const series = rounds.get(name);
    if (series) summary.nanoseconds[name] = rounded(median(series));
    else if (stopped.includes(name)) summary.nanoseconds[name] = null;
    for (const [heading, value] of Object.entries(figures.get(name) ?? {})) {
      summary.figures ??= {};
      (summary.figures[heading] ??= {})[name] = rounded(value);
    }
  }
  for (const ratio of suite.ratios) {
    const found = summarizeRatio(ratio, params, rounds);
    if (found) summary.ratios[ratio.label] = found;
  }
  return summary;
}
