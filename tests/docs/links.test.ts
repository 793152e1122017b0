import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../wasm-build/source-hash.mjs';
import { pages } from './samples.js';

function linksIn(page: string): string[] {
  const prose = readFileSync(join(root, page), 'utf8').replace(/^ *```[\s\S]*?^ *```|`.*?`/gm, '');
  return [...prose.matchAll(/\]\((?!\w+:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
}

test.for(pages)('every relative link in %s leads to a file', (page) => {
  expect(linksIn(page).filter((target) => !existsSync(join(root, target)))).toEqual([]);
});
