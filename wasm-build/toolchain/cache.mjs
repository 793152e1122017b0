import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Process ids are reused, so an older marker counts as abandoned whoever has its id now. */
const LONGEST_INSTALL_MS = 30 * 60_000;

/**
 * A path in the cache that all checkouts share.
 * @param {string} name
 * @returns {string}
 */
export function cachePath(name) {
  const { PARVI_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(PARVI_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'parvi'), name);
}

/**
 * Whether a folder of the cache was filled to the end.
 * @param {string} name
 * @returns {boolean}
 */
export function isCached(name) {
  return existsSync(cachePath(name)) && !existsSync(markerOf(name));
}

/**
 * Returns a folder of the cache, and fills it first if need be. A toolchain records its own path, so it
 * cannot be renamed into place. Instead a marker with the installer's process id stands beside the folder
 * until it is whole: others wait while that process lives, and start afresh if it died.
 * @param {string} name
 * @param {(folder: string) => void} fill
 * @returns {string}
 */
export function cached(name, fill) {
  const folder = cachePath(name);
  const marker = markerOf(name);
  let announced = false;
  while (!isCached(name)) {
    if (claim(marker)) {
      console.log(`Installing ${folder}`);
      rmSync(folder, { recursive: true, force: true });
      fill(folder);
      rmSync(marker);
      break;
    }
    if (!announced) console.log(`Waiting for the install that holds ${marker}`);
    announced = true;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  }
  return folder;
}

/**
 * @param {string} name
 * @returns {string}
 */
function markerOf(name) {
  return cachePath(`${name}.installing`);
}

/**
 * Takes the marker, unless another living process holds it.
 * @param {string} marker
 * @returns {boolean}
 */
function claim(marker) {
  mkdirSync(dirname(marker), { recursive: true });
  try {
    writeFileSync(marker, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
  }
  try {
    const owner = Number(readFileSync(marker, 'utf8'));
    const isRecent = Date.now() - statSync(marker).mtimeMs < LONGEST_INSTALL_MS;
    if (isRecent && owner > 0 && owner !== process.pid && process.kill(owner, 0)) return false;
  } catch (error) {
    // The owner has just finished. Any other error comes from the probe, and means that it is gone.
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ENOENT') return false;
  }
  writeFileSync(marker, String(process.pid));
  return true;
}
