/**
 * @param {number} value
 * @returns {string} The value with about three digits, which is as many as a benchmark can support.
 */
export function figure(value) {
  return value >= 100 ? value.toFixed(0) : value.toFixed(value >= 10 ? 1 : 2);
}

/**
 * A Markdown table, padded so that it also reads well in a terminal.
 * @param {string[]} head
 * @param {string[][]} rows
 * @param {number} [textColumns] How many columns hold words. The others hold figures, and align right.
 * @returns {string}
 */
export function table(head, rows, textColumns = 1) {
  const widths = head.map((_, i) => Math.max(3, ...[head, ...rows].map((line) => line[i].length)));
  const rule = widths.map((width, i) => (i < textColumns ? '-'.repeat(width) : `${'-'.repeat(width - 1)}:`));
  return [head, rule, ...rows]
    .map((line) =>
      line.map((cell, i) => (i < textColumns ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))),
    )
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
