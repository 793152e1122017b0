import { cached, cachePath, isCached } from './cache.mjs';
import { findOnPath, run, StepError } from './commands.mjs';

/**
 * The folder of a pinned conda-forge environment, installed on first need. Undefined, after saying why,
 * where that is not possible, so that the caller can take its next route.
 * @param {import('./pins.mjs').Environment} environment
 * @returns {string | undefined}
 */
export function condaEnvironment({ folder, packages }) {
  if (isCached(folder)) return cachePath(folder);
  const conda = findOnPath('micromamba', 'mamba', 'conda');
  if (!conda || failed.has(folder)) return undefined;
  try {
    return cached(folder, (prefix) => {
      run(conda, [
        'create',
        '-y',
        '-q',
        '-p',
        prefix,
        '--override-channels',
        '-c',
        'conda-forge',
        ...packages,
      ]);
    });
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    console.warn(`parvi: conda-forge did not give ${packages.join(', ')}. ${error.message}`);
    failed.add(folder);
    return undefined;
  }
}

/** @type {Set<string>} */
const failed = new Set();
