import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../wasm-build/source-hash.mjs';
import { pages } from './samples.js';

const withoutCode = (page: string) =>
  readFileSync(join(root, page), 'utf8').replace(/^ *```[\s\S]*?^ *```/gm, '');

function linksIn(page: string): { file: string; anchor?: string }[] {
  const prose = withoutCode(page).replace(/`.*?`/g, '');
  return [...prose.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, target, anchor]) => ({
    file: target ? join(dirname(page), target) : page,
    anchor,
  }));
}

/** The anchors that GitHub gives to a page's headings. */
function anchorsIn(page: string): string[] {
  return [...withoutCode(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

test.for(pages)('every relative link in %s leads to a file, and to a heading if it names one', (page) => {
  const broken = linksIn(page).filter(
    ({ file, anchor }) =>
      !existsSync(join(root, file)) || (anchor !== undefined && !anchorsIn(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});
