/** @typedef {typeof import('parvi')} Api */

/**
 * Loads parvi, or koota under parvi's types, so that both run the very same workload.
 * @param {'parvi' | 'koota'} name
 * @returns {Promise<Api>}
 */
export async function kootaApi(name) {
  return import(/** @type {string} */ (name));
}

/**
 * A trait with the given fields: a buffer trait of f32 columns, or a plain one.
 * @template {string} Name
 * @param {Api} api
 * @param {Record<Name, number>} defaults
 * @param {boolean} isBuffer
 * @returns {import('parvi').Trait<Record<Name, number>>}
 */
export function numericTrait({ trait, types }, defaults, isBuffer) {
  const fields = Object.entries(defaults).map(([name, value]) => [name, isBuffer ? types.f32(value) : value]);
  return /** @type {any} */ (trait(Object.fromEntries(fields)));
}
