// Runs beside a sample, in Node or in a browser, so it has no imports.

/** @type {Set<string>} */
const reached = new Set();

/**
 * A text that is the same for equal values. A TypedArray equals the plain array of its elements.
 * @param {unknown} value
 * @returns {string}
 */
function render(value) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Symbol.iterator in value) return `[${Array.from(/** @type {unknown[]} */ (value), render).join(', ')}]`;
  const fields = Object.entries(value).map(([key, field]) => `${key}: ${render(field)}`);
  if (fields.length === 0 && value.constructor !== Object) return `a ${value.constructor?.name}`;
  return `{ ${fields.sort().join(', ')} }`;
}

/** @type {(place: string, actual: unknown, expected: unknown) => void} */
export function equal(place, actual, expected) {
  if (render(actual) !== render(expected)) {
    throw new Error(`${place} says ${render(expected)}, but the value is ${render(actual)}.`);
  }
  reached.add(place);
}

class NothingThrown extends Error {}

/** @type {(place: string) => never} */
export function returned(place) {
  throw new NothingThrown(`${place} says that it throws, but it does not.`);
}

/** @type {(place: string, error: unknown, phrase: string) => void} */
export function threw(place, error, phrase) {
  if (error instanceof NothingThrown) throw error;
  if (!String(error).includes(phrase))
    throw new Error(`${place} says "${phrase}", but it threw ${String(error)}`);
  reached.add(place);
}

/** @type {(places: string[]) => void} */
export function allReached(places) {
  const missed = places.filter((place) => !reached.has(place));
  if (missed.length > 0) throw new Error(`${missed.join(', ')} did not run before the sample's end.`);
}
