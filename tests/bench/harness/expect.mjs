/**
 * A check for suites that also run on a page, where there is no `node:assert`.
 * @param {unknown} actual
 * @param {unknown} expected
 * @param {string} what
 */
export function expectSame(actual, expected, what) {
  if (actual !== expected) throw new Error(`${what} is ${String(actual)} and not ${String(expected)}.`);
}
