import type { WorldState } from '../../../core/extension.js';

/**
 * Work that yields every few microseconds. The app runs between two steps, so a step must fetch its views of the
 * engine anew. The world is running, and in the same epoch, at every step.
 */
export type Steps<Result> = Generator<void, Result>;

/** One pass over a world. It may fill `spare`, the result before the latest, in place of making a new one. */
export type Pass<Result> = (spare: Result | undefined) => Steps<Result>;

/** The least rest between two passes. After a longer pass, the rest is as long as that was. */
const REST_MS = 200;
const MAX_REST_MS = 1000;

/** Repeats a pass over a world, a step at a time, and keeps the latest result. */
export class Scan<Result> {
  /** Called when there is a result where there was none. */
  onFirstResult: (() => void) | undefined = undefined;
  readonly #world: WorldState;
  readonly #pass: Pass<Result>;
  #steps: Steps<Result> | undefined = undefined;
  #latest: Result | undefined = undefined;
  #spare: Result | undefined = undefined;
  #epoch: number;
  #startedAt = 0;
  #dueAt = 0;

  constructor(world: WorldState, pass: Pass<Result>) {
    this.#world = world;
    this.#pass = pass;
    this.#epoch = world.epoch;
  }

  /** Read it anew for each use, since an older result is being overwritten. A reset of the world drops it. */
  get latest(): Result | undefined {
    return this.#epoch === this.#world.epoch ? this.#latest : undefined;
  }

  isDue(now: number): boolean {
    return this.#world.engine !== undefined && (now >= this.#dueAt || this.#epoch !== this.#world.epoch);
  }

  /** Returns whether the pass has ended. The world must be running. */
  step(): boolean {
    if (this.#epoch !== this.#world.epoch) {
      this.#epoch = this.#world.epoch;
      this.#steps = this.#latest = undefined;
      this.#dueAt = 0;
    }
    if (this.#steps === undefined) this.#startedAt = performance.now();
    const next = (this.#steps ??= this.#pass(this.#spare)).next();
    if (!next.done) return false;
    const isFirst = this.#latest === undefined;
    [this.#spare, this.#latest, this.#steps] = [this.#latest, next.value, undefined];
    const now = performance.now();
    this.#dueAt = now + Math.min(Math.max(REST_MS, now - this.#startedAt), MAX_REST_MS);
    if (isFirst) this.onFirstResult?.();
    return true;
  }
}
