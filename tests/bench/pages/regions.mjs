import { StepError } from '../../../wasm-build/toolchain/commands.mjs';

const REGION = /<!-- generated: ([\w-]+) -->[\s\S]*?<!-- end -->/g;

/**
 * Replaces what stands between `<!-- generated: NAME -->` and `<!-- end -->` in a written page.
 * @param {string} page
 * @param {Record<string, string>} regions The new text of each region. The page must mark exactly these.
 * @returns {string}
 */
export function fillRegions(page, regions) {
  const marked = [...page.matchAll(REGION)]
    .map(([, name]) => name)
    .sort()
    .join(', ');
  const needed = Object.keys(regions).sort().join(', ');
  if (marked !== needed) throw new StepError(`the page marks the regions ${marked}, but needs ${needed}.`);
  return page.replace(REGION, (_, name) => `<!-- generated: ${name} -->\n\n${regions[name]}\n\n<!-- end -->`);
}
