import type { WorldState } from '../../core/extension.js';
import { KernelLog } from './read/kernel-log.js';
import type { Scan } from './read/scan.js';

/** For scans, in each frame. Drawing has frames of its own, so the two never add up. */
const SLICE_MS = 0.3;
/** Ends a slice where the clock is too coarse to do so. */
const MAX_STEPS = 96;
/** A refresh waits at least this many times as long as it took, so a huge value cannot slow the page. */
const REST_FACTOR = 100;

type Scanning = Pick<Scan<unknown>, 'isDue' | 'step'>;

/** A part of the panel that reads the world again from time to time. */
interface Refresh {
  /** Returns whether there is something new to draw. */
  readonly run: () => boolean;
  readonly intervalMs: number;
  dueAt: number;
}

/** One panel's work on one world, spread over animation frames. While it is stopped, nothing of it runs. */
export class Session {
  readonly world: WorldState;
  readonly kernels: KernelLog;
  readonly #view: Window;
  /** Each queue is in the order of turns: whatever has had one goes to the end. */
  readonly #refreshes = new Set<Refresh>();
  readonly #scans = new Set<Scanning>();
  #request: number | undefined = undefined;
  #hasJustDrawn = false;

  constructor(world: WorldState, view: Window) {
    this.world = world;
    this.kernels = new KernelLog(world);
    this.#view = view;
  }

  start(): void {
    this.#request ??= this.#view.requestAnimationFrame(this.#frame);
    this.#view.document.addEventListener('visibilitychange', this.#followVisibility);
    this.#followVisibility();
  }

  stop(): void {
    if (this.#request !== undefined) this.#view.cancelAnimationFrame(this.#request);
    this.#request = undefined;
    this.#view.document.removeEventListener('visibilitychange', this.#followVisibility);
    this.kernels.stop();
  }

  /** Returns a function that ends the refreshes. */
  addRefresh(run: Refresh['run'], intervalMs: number): () => void {
    const refresh = { run, intervalMs, dueAt: performance.now() + intervalMs };
    this.#refreshes.add(refresh);
    return () => this.#refreshes.delete(refresh);
  }

  /** Returns a function that ends the scan. */
  addScan(scan: Scanning): () => void {
    this.#scans.add(scan);
    return () => this.#scans.delete(scan);
  }

  /** A hidden page has no frames, so all the runs of that time would count as one frame. */
  readonly #followVisibility = (): void => {
    if (this.#view.document.hidden) this.kernels.stop();
    else this.kernels.start();
  };

  readonly #frame = (): void => {
    this.#request = this.#view.requestAnimationFrame(this.#frame);
    this.kernels.endFrame();
    const deadline = performance.now() + SLICE_MS;
    // On a slow page some refresh is due in every frame, so the scans get the frame after each drawing.
    const hasScanned = this.#hasJustDrawn && this.#scan(deadline);
    this.#hasJustDrawn = !hasScanned && this.#refresh();
    if (!hasScanned && !this.#hasJustDrawn) this.#scan(deadline);
  };

  /** Runs the refreshes that are due, up to the first that has something to draw. Returns whether one has. */
  #refresh(): boolean {
    for (const refresh of [...this.#refreshes]) {
      const start = performance.now();
      if (start < refresh.dueAt) continue;
      this.#refreshes.delete(refresh);
      this.#refreshes.add(refresh);
      refresh.dueAt = start + refresh.intervalMs;
      const hasChanged = refresh.run();
      refresh.dueAt = Math.max(refresh.dueAt, start + (performance.now() - start) * REST_FACTOR);
      if (hasChanged) return true;
    }
    return false;
  }

  /** Steps the scans in turn until the deadline. Returns whether any had work. */
  #scan(deadline: number): boolean {
    let steps = 0;
    for (const scan of [...this.#scans]) {
      if (!scan.isDue(performance.now())) continue;
      this.#scans.delete(scan);
      this.#scans.add(scan);
      for (let isDone = false; !isDone;) {
        isDone = scan.step();
        if (++steps === MAX_STEPS || performance.now() >= deadline) return true;
      }
    }
    return steps > 0;
  }
}
