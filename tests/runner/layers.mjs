// The architecture as a rule: which folder may import which. docs/architecture.md draws it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../wasm-build/source-hash.mjs';
import { StepError } from '../../wasm-build/toolchain/commands.mjs';
import { cppFiles } from './cpp-files.mjs';

/** The folders of js/ behind `parvi`, from the bottom up. Each may import those before it. */
const CORE = [
  ...['base', 'engine', 'trait', 'term', 'component', 'relation', 'prefab'],
  ...['state', 'operation', 'query', 'ordered', 'entity', 'world'],
];

/** What each folder of js/ may import, besides itself. */
export const WRAPPER_LAYERS = {
  ...Object.fromEntries(CORE.map((folder, level) => [folder, CORE.slice(0, level)])),
  particles: CORE,
  react: CORE,
  universe: CORE,
  gpu: [...CORE, 'particles'],
  kernel: [...CORE, 'particles'],
  serialize: [...CORE, 'particles'],
  // A user's worker imports this one, and must load no engine.
  worker: ['base'],
};

/** @type {Record<string, string[] | undefined>} What each folder of cpp/ may include, besides itself. */
const ENGINE_LAYERS = {
  memory: [],
  jobs: ['memory'],
  ecs: ['memory'],
  particles: ['memory', 'jobs'],
  snapshot: ['memory', 'ecs'],
  kernel: ['memory', 'jobs', 'ecs'],
  bindings: ['memory', 'jobs', 'ecs', 'particles', 'snapshot', 'kernel'],
};

/**
 * @param {string} file A path below cpp/, relative to the checkout.
 * @param {string} text
 * @returns {string[]} The headers that the file may not include.
 */
export function forbiddenIncludes(file, text) {
  const folder = file.split('/')[1];
  const allowed = [folder, ...(ENGINE_LAYERS[folder] ?? [])];
  return [...text.matchAll(/^\s*#\s*include\s*(?:"(.+?)"|<(emscripten\/bind\.h)>)/gm)].flatMap(
    ([, own, embind]) => (allowed.includes(embind ? 'bindings' : own.split('/')[0]) ? [] : (own ?? embind)),
  );
}

/** @returns {void} */
export function checkIncludes() {
  const faults = cppFiles()
    .filter((file) => file.startsWith('cpp/'))
    .flatMap((file) =>
      forbiddenIncludes(file, readFileSync(join(root, file), 'utf8')).map(
        (header) => `${file} includes ${header}`,
      ),
    );
  if (faults.length === 0) return;
  throw new StepError(`${faults.join('; ')}. Includes point one way: see tests/runner/layers.mjs.`);
}
