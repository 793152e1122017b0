import { Event } from '../../../core/engine/constants.js';
import { definitionOf, isModifier, isPair, type WorldState } from '../../../core/extension.js';
import type { KernelRun } from '../../../core/types/kernel-run.js';
import { $terms, $tracker } from '../../../core/types/symbols.js';

export const LOGGED_FRAMES = 120;
/** An app may make a kernel in every frame. Past this many, the one that has been idle longest is dropped. */
const MAX_KERNELS = 200;

/** By world, the logs of its open panels. */
const openLogs = new WeakMap<WorldState, Set<KernelLog>>();

export interface KernelHistory {
  /** Counts from 1, in the order of first runs. */
  readonly serial: number;
  /** The number of the frame in which it first ran, and last. */
  readonly firstFrame: number;
  lastFrame: number;
  latest: KernelRun;
  /** By frame number, modulo the length: the milliseconds of all its runs in that frame. */
  readonly times: Float64Array;
  /** So far in this frame. */
  milliseconds: number;
}

/** The kernel runs of one world. A frame counts only if some kernel ran in it, so a paused app keeps its charts. */
export class KernelLog {
  readonly histories = new Map<object, KernelHistory>();
  readonly #world: WorldState;
  #frame = 0;
  #hasRuns = false;
  #serials = 0;

  constructor(world: WorldState) {
    this.#world = world;
  }

  start(): void {
    const logs = openLogs.get(this.#world) ?? new Set();
    openLogs.set(this.#world, logs.add(this));
    this.#world.onKernelRun = (run) => {
      for (const log of logs) log.#add(run);
    };
  }

  stop(): void {
    const logs = openLogs.get(this.#world);
    if (logs?.delete(this) && logs.size === 0) this.#world.onKernelRun = undefined;
  }

  endFrame(): void {
    if (!this.#hasRuns) return;
    for (const history of this.histories.values()) {
      history.times[this.#frame % LOGGED_FRAMES] = history.milliseconds;
      history.milliseconds = 0;
    }
    this.#frame++;
    this.#hasRuns = false;
  }

  /** A kernel's milliseconds in each of the recent frames since it first ran, the oldest first. */
  timesOf({ times, firstFrame }: KernelHistory): number[] {
    const recent: number[] = [];
    for (let frame = Math.max(firstFrame, this.#frame - LOGGED_FRAMES); frame < this.#frame; frame++)
      recent.push(times[frame % LOGGED_FRAMES]);
    return recent;
  }

  #add(run: KernelRun): void {
    const history = this.histories.get(run.kernel) ?? this.#begin(run);
    history.latest = run;
    history.lastFrame = this.#frame;
    history.milliseconds += run.milliseconds;
    this.#hasRuns = true;
  }

  #begin(latest: KernelRun): KernelHistory {
    if (this.histories.size === MAX_KERNELS) {
      const idlest = [...this.histories.values()].reduce((a, b) => (b.lastFrame < a.lastFrame ? b : a));
      this.histories.delete(idlest.latest.kernel);
    }
    const [serial, frame, times] = [++this.#serials, this.#frame, new Float64Array(LOGGED_FRAMES)];
    const history = { serial, firstFrame: frame, lastFrame: frame, latest, times, milliseconds: 0 };
    this.histories.set(latest.kernel, history);
    return history;
  }
}

const TRACKER_NAMES = { [Event.added]: 'Added', [Event.removed]: 'Removed', [Event.changed]: 'Changed' };

/** Query terms as a user would write them, without the targets of pairs. */
export function describeTerms(terms: readonly unknown[]): string {
  const describeTerm = (term: unknown): string => {
    if (isPair(term)) return `${describeTerm(term.relation)}(…)`;
    if (!isModifier(term)) return definitionOf(term)?.label ?? '…';
    const tracker = term[$tracker];
    const name = tracker ? TRACKER_NAMES[tracker.event] : term.type[0].toUpperCase() + term.type.slice(1);
    return `${name}(${describeTerms(term[$terms])})`;
  };
  return terms.map(describeTerm).join(', ');
}
