// Chooses what each chart of docs/performance.md shows.
import { barChart } from './bar-chart.mjs';
import { select, selectCases } from './select.mjs';

/** @typedef {import('./select.mjs').Recordings} Recordings */
/** @typedef {Record<string, import('./bar-chart.mjs').Series['colour']>} Colours By contender, in the order of the bars. */

/** @param {Colours} colours */
const seriesOf = (colours) => Object.entries(colours).map(([label, colour]) => ({ label, colour }));

/** @type {(summary: import('./select.mjs').CaseSummary, colours: Colours) => (number | null)[]} */
const timesOf = ({ nanoseconds }, colours) => Object.keys(colours).map((name) => select(nanoseconds, name));

/**
 * @param {Recordings} recordings
 * @returns {string}
 */
function battleChart(recordings) {
  /** @type {Colours} */
  const colours = { 'parvi, 2 threads': 'main', 'parvi, 1 thread': 'second', bitECS: 'peer', koota: 'peer' };
  const panels = selectCases(recordings, 'battle').map(({ name, figures = {} }) => ({
    title: name,
    times: Object.keys(colours).map((contender) => select(select(figures, 'ms a frame'), contender)),
  }));
  return barChart({
    title: 'A whole frame of Battle with 50,000 units, without drawing',
    caption: 'A longer bar is faster. Figures are milliseconds a frame.',
    series: seriesOf(colours),
    rows: [panels],
  });
}

/**
 * @param {Recordings} recordings
 * @returns {string}
 */
function fieldChart(recordings) {
  /** @type {Colours} */
  const colours = {
    'parvi, compiled': 'main',
    'parvi, per entity': 'second',
    piecs: 'peer',
    'wolf-ecs': 'peer',
    bitECS: 'peer',
    miniplex: 'peer',
    koota: 'peer',
  };
  return barChart({
    title: 'The five ecs-benchmark workloads at 100 times their size',
    caption:
      'A longer bar is faster. Figures are nanoseconds an entity, in Node above and in Chromium below.',
    series: seriesOf(colours),
    rows: [/×100, Node/, /×100, Chromium/].map((names) =>
      selectCases(recordings, 'field', names).map((summary) => ({
        title: summary.name.split(' ')[0],
        times: timesOf(summary, colours),
      })),
    ),
  });
}

/**
 * @param {Recordings} recordings
 * @returns {string}
 */
function compiledChart(recordings) {
  /** @type {Colours} */
  const colours = { 'compiled, 2 threads': 'main', 'compiled, 1 thread': 'second', 'plain loop': 'peer' };
  const cases = selectCases(recordings, 'compiled').filter(({ nanoseconds }) => 'plain loop' in nanoseconds);
  return barChart({
    title: 'Compiled systems beside a hand-written loop over the same Float32Arrays',
    caption: 'A longer bar is faster. Figures are nanoseconds an entity, or a pair for n-body, in Node.',
    series: seriesOf(colours),
    rows: [
      cases.map((summary) => ({
        title: summary.name.replace(/ \S+$/, ''),
        times: timesOf(summary, colours),
      })),
    ],
  });
}

/**
 * @param {Recordings} recordings
 * @returns {Record<string, string>} Each SVG by its name in docs/images.
 */
export function charts(recordings) {
  return {
    'battle.svg': battleChart(recordings),
    'field.svg': fieldChart(recordings),
    'compiled.svg': compiledChart(recordings),
  };
}
