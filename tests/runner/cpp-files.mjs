import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../wasm-build/source-hash.mjs';

/**
 * Every C++ source and header, relative to the checkout.
 * @returns {string[]}
 */
export function cppFiles() {
  return ['cpp', 'tests'].flatMap((top) =>
    readdirSync(join(root, top), { recursive: true, encoding: 'utf8' })
      .filter((path) => /\.[ch]pp$/.test(path))
      .map((path) => join(top, path)),
  );
}
