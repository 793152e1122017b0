import { checkWhole } from '../util/checks.js';
import { canShareMemory, coreCount, sharingObstacle } from '../util/host.js';
import { MAX_THREADS } from './constants.js';
import { engine } from './module.js';
import { isNode, launches, now, START_TIMEOUT_MS, workersEnded } from './worker.js';

/** Past this many threads a step is bound by memory, and each further worker only costs. */
const MAX_DEFAULT_THREADS = 8;

let cores: number | undefined;
let stopping: Promise<void> | undefined;

function defaultThreads(): number {
  cores ??= coreCount();
  return Math.min(cores, MAX_DEFAULT_THREADS);
}

function workersMissing(): boolean {
  return engine().exports.jobs_ready_workers() < launches.count;
}

/** Why no further worker can be had, if that is so. A worker that was only late clears it by arriving. */
function obstacle(): string | undefined {
  if (!canShareMemory()) {
    const { cause, remedy } = sharingObstacle();
    return `${cause}, so memory cannot be shared with workers. ${remedy}.`;
  }
  const late = workersMissing() && now() - launches.lastAt > START_TIMEOUT_MS;
  const cause = launches.failure ?? (late ? `no answer in ${START_TIMEOUT_MS / 1000} s` : undefined);
  if (cause === undefined) return undefined;
  const advice = isNode() ? '' : ' A Content Security Policy must allow "worker-src blob:".';
  return `a worker thread failed to start (${cause}).${advice}`;
}

/** How many threads can work, and why that is 1 if it is. */
export function threadStatus(): { threads: number; reason: string | undefined } {
  const { exports } = engine();
  const problem =
    obstacle() ??
    (exports.jobs_thread_refused() ? 'there was no memory for a worker thread. Free some of it.' : undefined);
  const threads = Math.max(exports.jobs_ready_workers() + 1, problem === undefined ? defaultThreads() : 1);
  return { threads, reason: threads > 1 ? undefined : (problem ?? 'this device has one core.') };
}

/** Checks a caller's thread count, and returns the count to give the pool. */
export function threadsFor(requested: unknown = defaultThreads()): number {
  const threads = checkWhole('threads', requested, 1, MAX_THREADS, 'Leave it out to suit the device.');
  return obstacle() === undefined ? threads : Math.min(threads, engine().exports.jobs_ready_workers() + 1);
}

/** The calling thread, and the workers that have started. */
export function runningThreads(): number {
  return engine().exports.jobs_ready_workers() + 1;
}

/** Whether a worker has been asked for and is still expected. */
export function workersStarting(): boolean {
  return workersMissing() && obstacle() === undefined;
}

/**
 * Ends the engine's threads, and resolves once they have gone. While they run, the engine and its memory cannot be
 * collected, so call this where a process loads parvi again and again, as Jest does for each test file.
 *
 * A pending update is finished first. Worlds, kernels and particle systems stay usable: they run on the calling
 * thread until the promise resolves, and after that the next large job starts threads again.
 *
 * @example
 * afterAll(() => stopThreads());
 */
export async function stopThreads(): Promise<void> {
  if (launches.count === 0 && stopping === undefined) return;
  const { exports } = engine();
  exports.jobs_stop_workers();
  await (stopping ??= workersEnded().then(() => {
    exports.jobs_resume_workers();
    stopping = undefined;
  }));
}

/** How many blocks worker threads have run so far. Tests read it to prove that they took part. */
export function workerBlocks(): number {
  return engine().exports.jobs_worker_blocks();
}
