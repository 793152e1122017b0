// The architecture as a rule: which folder may import which. docs/architecture.md draws it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../wasm-build/source-hash.mjs';
import { StepError } from '../../wasm-build/toolchain/commands.mjs';
import { cppFiles } from './cpp-files.mjs';

/** The folders of js/core, from the bottom up. Each may import those before it. */
const CORE = ['util', 'types', 'engine', 'define', 'state', 'change', 'query', 'api'];

/** What every add-on may import. A path that ends in a slash is a folder. */
const OPEN_TO_ADDONS = [
  'index.js',
  'core/util/',
  'core/types/',
  'core/extension.js',
  'core/engine/constants.js',
];

/** @type {Record<string, string[] | undefined>} What else each folder of js/addons may import. */
const ADDONS = {
  compile: ['core/engine/kernel/', 'addons/kernel/', 'addons/particles/', 'addons/spatial/'],
  gpu: ['addons/particles/'],
  hot: [],
  inspector: [],
  kernel: ['core/engine/kernel/', 'addons/particles/'],
  particles: ['core/engine/particles/', 'core/engine/kernel/'],
  react: [],
  scene: ['core/engine/scene/'],
  serialize: ['core/engine/snapshot/', 'core/engine/particles/', 'addons/particles/'],
  spatial: ['core/engine/spatial/'],
  three: ['core/engine/scene/', 'core/engine/particles/', 'addons/scene/', 'addons/particles/'],
  universe: [],
  worker: [],
};

/**
 * Whether one file of the wrapper may import another. Both paths are relative to js/.
 * @param {string} file
 * @param {string} target
 * @param {boolean} isTypeOnly
 * @returns {boolean}
 */
export function mayImport(file, target, isTypeOnly) {
  const [area, folder] = file.split('/');
  /** @type {(paths: string[]) => boolean} */
  const isAmong = (paths) => paths.some((path) => target.startsWith(path));
  if (target.startsWith('../wasm-build/generated/')) return file.startsWith('core/engine/');
  if (file === 'index.ts' || file === 'core/extension.ts') return target.startsWith('core/');
  if (area === 'core')
    return isAmong(CORE.slice(0, CORE.indexOf(folder) + 1).map((below) => `core/${below}/`));
  // A user's worker imports parvi/worker, which must load no engine.
  if (folder === 'worker' && !isTypeOnly) return isAmong(['addons/worker/', 'core/util/', 'core/types/']);
  const others = ADDONS[folder];
  return others !== undefined && isAmong([`addons/${folder}/`, ...OPEN_TO_ADDONS, ...others]);
}

/** @type {Record<string, string[] | undefined>} What each folder of cpp/ may include, besides itself. */
const ENGINE_LAYERS = {
  memory: [],
  jobs: ['memory'],
  ecs: ['memory'],
  particles: ['memory', 'jobs'],
  snapshot: ['memory', 'ecs'],
  spatial: ['memory', 'ecs'],
  kernel: ['memory', 'jobs', 'ecs', 'spatial'],
  scene: ['memory', 'jobs', 'ecs'],
  bindings: ['memory', 'jobs', 'ecs', 'particles', 'scene', 'snapshot', 'spatial', 'kernel'],
};

/**
 * @param {string} file A path below cpp/, relative to the checkout.
 * @param {string} text
 * @returns {string[]} The headers that the file may not include.
 */
export function forbiddenIncludes(file, text) {
  const folder = file.split('/')[1];
  const allowed = [folder, ...(ENGINE_LAYERS[folder] ?? [])];
  const headers = Array.from(text.matchAll(/^\s*#\s*include\s*"(.+?)"/gm), ([, header]) => header);
  return headers.filter((header) => !allowed.includes(header.split('/')[0]));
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
