import { cpus } from 'node:os';
import { setTimeout } from 'node:timers/promises';

const SAMPLE_MS = 100;

/** @returns {number} */
function busyMilliseconds() {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
}

/**
 * Whether other programs are using half a core or more. Call it while no contender is working.
 * @returns {Promise<boolean>}
 */
export async function machineIsBusy() {
  const before = busyMilliseconds();
  await setTimeout(SAMPLE_MS);
  return busyMilliseconds() - before >= SAMPLE_MS / 2;
}
