// Draws a grid of panels as SVG. Each panel is one case, with a bar for each contender.
import { figure } from '../harness/table.mjs';

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} caption
 * @property {Series[]} series
 * @property {Panel[][]} rows
 */

/**
 * @typedef {object} Series
 * @property {string} label
 * @property {'main' | 'second' | 'peer'} colour
 */

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {(number | null)[]} times One for each series. Null is a contender that ran past its suite's limit.
 */

const [WIDTH, MARGIN, LABELS_WIDTH, TOP] = [860, 16, 140, 56];
const [HEADING_HEIGHT, BAR_STEP, BAR_HEIGHT, FIGURE_WIDTH] = [34, 19, 14, 48];

// The image paints its own background, because it sees only the system's theme, and a page's theme can differ.
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --peer: #b6bec8; --main: #0b5cd5; --second: #74aef5 }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9ba4ae; --peer: #565f6b; --main: #58a6ff; --second: #2a62a8 }
  }
  text { font: 13px system-ui, sans-serif; fill: var(--ink) }
  .paper { fill: var(--paper) } .faint { fill: var(--faint) } .strong { font-weight: 700 } .title { font-size: 16px }
  .end { text-anchor: end } .peer { fill: var(--peer) } .main { fill: var(--main) } .second { fill: var(--second) }`;

/** @param {string} words */
const escaped = (words) => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** @type {(x: number, y: number, style: string, words: string) => string} */
const text = (x, y, style, words) => `<text x="${x}" y="${y}" class="${style}">${escaped(words)}</text>`;

/**
 * A bar's length is a speed, as a share of the panel's fastest, so that one slow peer does not flatten the others.
 * @param {Panel} panel
 * @param {Series[]} series
 * @param {{ x: number, y: number, width: number }} place The corner of the first bar, and the panel's width.
 * @returns {string[]}
 */
function drawPanel({ title, times }, series, { x, y, width }) {
  const best = Math.min(...times.map((time) => time ?? Infinity));
  const bars = times.flatMap((time, i) => {
    const top = y + i * BAR_STEP;
    if (time === null) return text(x, top + 12, 'faint', 'too slow, stopped');
    const length = Math.max(1, Math.round(((width - FIGURE_WIDTH) * best) / time));
    return [
      `<rect x="${x}" y="${top}" width="${length}" height="${BAR_HEIGHT}" class="${series[i].colour}"/>`,
      text(x + length + 5, top + 12, time === best ? 'strong' : 'faint', figure(time)),
    ];
  });
  return [text(x, y - 8, 'strong', title), ...bars];
}

/**
 * @param {Chart} chart
 * @returns {string}
 */
export function barChart({ title, caption, series, rows }) {
  const rowHeight = HEADING_HEIGHT + series.length * BAR_STEP;
  const height = TOP + rows.length * rowHeight + MARGIN;
  const left = MARGIN + LABELS_WIDTH;
  const width = Math.floor((WIDTH - left) / Math.max(...rows.map((panels) => panels.length)));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" role="img">`,
    `<title>${escaped(title)}</title>`,
    `<style>${STYLE}\n</style>`,
    `<rect width="${WIDTH}" height="${height}" rx="6" class="paper"/>`,
    text(MARGIN, 28, 'strong title', title),
    text(MARGIN, 48, 'faint', caption),
    ...rows.flatMap((panels, row) => {
      const y = TOP + row * rowHeight + HEADING_HEIGHT;
      return [
        ...series.map(({ label }, i) => text(left - 10, y + i * BAR_STEP + 12, 'end', label)),
        ...panels.flatMap((panel, column) =>
          drawPanel(panel, series, { x: left + column * width, y, width }),
        ),
      ];
    }),
    '</svg>\n',
  ].join('\n');
}
