import { checkOptions, checkWhole, invalid } from '../base/checks.js';

/** The options of `createFixedStep`. */
export interface FixedStepOptions {
  /** The seconds that one step simulates. 1 / 240 by default. */
  step?: number;
  /** The most steps that one `advance` takes. Time beyond that is dropped. 8 by default. */
  maxSteps?: number;
}

/** Turns uneven frame times into steps of one length. */
export interface FixedStep {
  /** The seconds that one step simulates. */
  readonly step: number;
  /** The time left over, as a fraction of a step in [0, 1), for drawing between two steps. */
  readonly alpha: number;
  /**
   * Adds `elapsed` seconds, then calls and awaits `onStep` once for each whole step that is due.
   * Resolves to the number of steps. Calls that overlap run one after another, so `onStep` must not await
   * an `advance` of the same clock. If `onStep` throws, the call rejects and its step stays due.
   */
  advance(elapsed: number, onStep: (dt: number) => unknown): Promise<number>;
}

/** In steps. Without it, 0.3 s would hold only two steps of 0.1 s. */
const ROUNDING_SLACK = 1e-9;

/**
 * Makes a clock that keeps the simulation's rate apart from the display's.
 *
 * @example
 * const clock = createFixedStep({ step: 1 / 240, maxSteps: 8 });
 * await clock.advance(elapsedSeconds, (dt) => system.update(dt));
 */
export function createFixedStep(options: FixedStepOptions = {}): FixedStep {
  checkOptions('createFixedStep', options, ['step', 'maxSteps']);
  const { step = 1 / 240, maxSteps = 8 } = options;
  if (!Number.isFinite(step) || step <= 0) throw invalid('step', 'a finite number of seconds above 0', step);
  checkWhole('maxSteps', maxSteps, 1);

  let due = 0;
  let alpha = 0;
  let unsettled = 0;
  let latest: Promise<unknown> = Promise.resolve();

  async function run(elapsed: number, onStep: (dt: number) => unknown): Promise<number> {
    const total = Math.min(alpha + elapsed / step, Number.MAX_SAFE_INTEGER);
    const whole = Math.floor(total + ROUNDING_SLACK);
    alpha = Math.max(total - whole, 0);
    const steps = (due = Math.min(due + whole, maxSteps));
    for (; due > 0; due--) await onStep(step);
    return steps;
  }

  return {
    step,
    get alpha() {
      return alpha;
    },
    async advance(elapsed, onStep) {
      if (!Number.isFinite(elapsed) || elapsed < 0) {
        const advice =
          "A frame's timestamp can precede performance.now(), so compare it only with another frame's.";
        throw invalid(
          'elapsed',
          'a finite number of seconds, zero or more',
          elapsed,
          elapsed < 0 ? advice : '',
        );
      }
      if (typeof onStep !== 'function') throw invalid('onStep', 'a function that takes dt', onStep);

      const previous = latest;
      let release!: () => void;
      latest = new Promise<void>((resolve) => (release = resolve));
      try {
        if (unsettled++ > 0) await previous;
        return await run(elapsed, onStep);
      } finally {
        unsettled--;
        release();
      }
    },
  };
}
