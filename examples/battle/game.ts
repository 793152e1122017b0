// Runs the battle for the page: its clock, and what the HUD asks of it.
import { createFixedStep } from 'parvi/particles';
import { clearAftermath, restoreAftermath, saveAftermath, stepAftermath } from './aftermath.js';
import { createBattle, type Battle } from './sim/battle.js';
import { TICK } from './sim/stats.js';
import { Current, page, Paused, Saved, Score, Settings, Timings } from './state.js';

const MEAN_OVER_MS = 500;

/** A device that would need more ticks than this in one frame sees slow motion. */
const clock = createFixedStep({ step: TICK, maxSteps: 4 });

let battle: Battle;
let startedWith: number | undefined;
let checkpoint: { battle: Uint8Array; aftermath: ReturnType<typeof saveAftermath> };

/** A tick awaits its systems, so a click can come in the middle of one. Requests wait for the next frame. */
const requests: (() => void)[] = [];

function saveNow(): void {
  checkpoint = { battle: battle.save(), aftermath: saveAftermath() };
  page.set(Saved, { tick: battle.counts().tick });
}

function rewindNow(): void {
  battle.restore(checkpoint.battle);
  restoreAftermath(checkpoint.aftermath);
}

export const save = (): void => void requests.push(saveNow);
export const rewind = (): void => void requests.push(rewindNow);
export const togglePause = (): void => (page.has(Paused) ? page.remove(Paused) : page.add(Paused));

/** Replaces the battle with a new one of the chosen size. Until the first save, a rewind goes back to its start. */
export function startBattle(): void {
  const previous = page.get(Current)?.battle;
  startedWith = page.get(Settings)!.count;
  battle = createBattle({ count: startedWith });
  clearAftermath();
  saveNow();
  page.add(Current);
  page.set(Current, { battle });
  page.set(Score, battle.counts());
  previous?.world.destroy();
}

/** Gives a function that takes samples, and now and then writes their mean to a field of `Timings`. */
function meter(field: 'tick' | 'frame'): (milliseconds: number) => void {
  let [sum, count, shownAt] = [0, 0, 0];
  return (milliseconds) => {
    [sum, count] = [sum + milliseconds, count + 1];
    if (performance.now() - shownAt < MEAN_OVER_MS) return;
    page.set(Timings, { [field]: sum / count });
    [sum, count, shownAt] = [0, 0, performance.now()];
  };
}

const [timeTick, timeFrame] = [meter('tick'), meter('frame')];

async function tick(): Promise<void> {
  const start = performance.now();
  const report = await battle.step(page.get(Settings)!.threads);
  timeTick(performance.now() - start);
  stepAftermath(report);
}

/** Does all of a frame but the drawing. Await it before the next call. */
export async function advanceGame(elapsed: number): Promise<void> {
  if (elapsed > 0) timeFrame(1000 * elapsed);
  for (const request of requests.splice(0)) request();
  if (page.get(Settings)!.count !== startedWith) startBattle();
  if (!page.has(Paused)) await clock.advance(elapsed, tick);
  const counts = battle.counts();
  if (counts.tick !== page.get(Score)!.tick) page.set(Score, counts);
}
