import {
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Process ids are reused, so an older lock counts as abandoned whoever has its id now. */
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
  return existsSync(cachePath(name)) && !existsSync(cachePath(`${name}.unfinished`));
}

/**
 * Returns a folder of the cache, and fills it first if need be. A toolchain records its own path, so it
 * cannot be renamed into place. Instead a marker stands beside the folder until it is whole.
 * @param {string} name
 * @param {(folder: string) => void} fill
 * @returns {string}
 */
export function cached(name, fill) {
  const folder = cachePath(name);
  if (isCached(name)) return folder;
  const lock = `${folder}.lock`;
  acquire(lock);
  try {
    if (isCached(name)) return folder;
    console.log(`Installing ${folder}`);
    writeFileSync(`${folder}.unfinished`, '');
    rmSync(folder, { recursive: true, force: true });
    fill(folder);
    rmSync(`${folder}.unfinished`);
    return folder;
  } finally {
    unlinkSync(lock);
  }
}

/**
 * Waits for a lock and takes it. It is a link to its owner's process id, since a link appears in one step
 * with what it says.
 * @param {string} lock
 * @returns {void}
 */
function acquire(lock) {
  mkdirSync(dirname(lock), { recursive: true });
  for (let tries = 0; ; tries++) {
    try {
      return symlinkSync(String(process.pid), lock);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    try {
      const isOld = Date.now() - lstatSync(lock).mtimeMs > LONGEST_INSTALL_MS;
      if (isOld || !isOtherLivingProcess(Number(readlinkSync(lock)))) unlinkSync(lock);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
    if (tries === 5) console.log(`Waiting for the install that holds ${lock}`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  }
}

/**
 * @param {number} id
 * @returns {boolean}
 */
function isOtherLivingProcess(id) {
  try {
    return id !== process.pid && process.kill(id, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/**
 * @param {unknown} error
 * @returns {string | undefined}
 */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}
