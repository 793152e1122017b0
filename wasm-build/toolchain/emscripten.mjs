import { delimiter, dirname, join } from 'node:path';
import { root } from '../source-hash.mjs';
import { cached, cachePath, isCached } from './cache.mjs';
import { findOnPath, outputOf, run, StepError } from './commands.mjs';
import { condaEnvironment } from './conda.mjs';
import { BINARYEN_VERSION, EMSCRIPTEN_ENVIRONMENT, EMSCRIPTEN_VERSION, TOOLS_ENVIRONMENT } from './pins.mjs';

/**
 * @typedef {object} Emscripten
 * @property {string} bin The folder of emcc and emcmake.
 * @property {NodeJS.ProcessEnv} env For compiling only: its PATH may lead to another Node than the user's.
 */

const EMSDK_FOLDER = `emsdk-${EMSCRIPTEN_VERSION}`;

/** @type {Emscripten | undefined} */
let chosen;

/**
 * The pinned Emscripten: from PATH, else from conda-forge, else from emsdk.
 * @returns {Emscripten}
 */
export function emscripten() {
  return (chosen ??= fromPath() ?? (isCached(EMSDK_FOLDER) ? undefined : fromConda()) ?? fromEmsdk());
}

/**
 * @param {string} bin
 * @param {NodeJS.ProcessEnv} settings
 * @returns {Emscripten}
 */
function located(bin, settings) {
  // --emit-tsd looks for tsc on PATH.
  const PATH = [bin, join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  return { bin, env: { ...process.env, PATH, ...settings } };
}

/** @returns {Emscripten | undefined} */
function fromPath() {
  const emcc = findOnPath('emcc');
  if (!emcc) return undefined;
  const version = outputOf(emcc, ['-dumpversion'])?.replace(/-git$/, '');
  const binaryen = outputOf(join(dirname(emcc), 'em-config'), ['BINARYEN_ROOT']) ?? '';
  const optimizer = /version (\d+)/.exec(outputOf(join(binaryen, 'bin/wasm-opt'), ['--version']) ?? '')?.[1];
  if (version === EMSCRIPTEN_VERSION && Number(optimizer) >= BINARYEN_VERSION)
    return located(dirname(emcc), {});
  console.log(
    `Passing over ${emcc} (Emscripten ${version ?? 'unknown'}, Binaryen ${optimizer ?? 'unknown'}): ` +
      `the build needs Emscripten ${EMSCRIPTEN_VERSION} with Binaryen ${BINARYEN_VERSION} or later.`,
  );
  return undefined;
}

/** @returns {Emscripten | undefined} */
function fromConda() {
  const compiler = condaEnvironment(EMSCRIPTEN_ENVIRONMENT);
  const tools = compiler && condaEnvironment(TOOLS_ENVIRONMENT);
  if (!tools) return undefined;
  const bin = join(compiler, 'bin');
  return located(bin, {
    EM_CONFIG: undefined,
    EM_LLVM_ROOT: bin,
    EM_NODE_JS: join(bin, 'node'),
    EM_BINARYEN_ROOT: tools,
    EM_CACHE: cachePath(`em-cache-${EMSCRIPTEN_VERSION}`),
  });
}

/** @returns {Emscripten} */
function fromEmsdk() {
  try {
    const emsdk = cached(EMSDK_FOLDER, (folder) => {
      const source = 'https://github.com/emscripten-core/emsdk.git';
      run('git', ['clone', '--quiet', '--depth=1', `--branch=${EMSCRIPTEN_VERSION}`, source, folder]);
      for (const verb of ['install', 'activate']) run(join(folder, 'emsdk'), [verb, EMSCRIPTEN_VERSION]);
    });
    return located(join(emsdk, 'upstream/emscripten'), { EM_CONFIG: join(emsdk, '.emscripten') });
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    throw new StepError(
      `Emscripten ${EMSCRIPTEN_VERSION} could not be installed. ${error.message} ` +
        'Put its emcc on PATH, or micromamba, mamba or conda.',
    );
  }
}

/**
 * The path of one of the Binaryen tools that Emscripten uses.
 * @param {string} name
 * @returns {string}
 */
export function binaryenTool(name) {
  const { bin, env } = emscripten();
  const folder = env.EM_BINARYEN_ROOT ?? outputOf(join(bin, 'em-config'), ['BINARYEN_ROOT']);
  if (!folder)
    throw new StepError(`em-config in ${bin} does not say where Binaryen is. Set EM_BINARYEN_ROOT.`);
  return join(folder, 'bin', name);
}
