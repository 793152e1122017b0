// Picks figures out of the recordings. A name that matches nothing throws, so that a renamed case cannot go unnoticed.
import { StepError } from '../../../wasm-build/toolchain/commands.mjs';

/** @typedef {Map<string, import('../harness/recordings.mjs').Recording>} Recordings */
/** @typedef {import('../harness/summary.mjs').CaseSummary} CaseSummary */

/**
 * @param {Recordings} recordings
 * @param {string} suite
 * @param {RegExp} [names]
 * @returns {CaseSummary[]}
 */
export function selectCases(recordings, suite, names = /./) {
  const cases = recordings.get(suite)?.cases.filter(({ name }) => names.test(name)) ?? [];
  if (cases.length > 0) return cases;
  throw new StepError(
    `tests/bench/pages asks for ${String(names)} of "${suite}", but no such case is recorded.`,
  );
}

/**
 * @template Value
 * @param {Record<string, Value>} values
 * @param {string} key
 * @returns {Value}
 */
export function select(values, key) {
  if (key in values) return values[key];
  throw new StepError(
    `tests/bench/pages asks for "${key}", but the recording has ${Object.keys(values).join('; ')}.`,
  );
}
