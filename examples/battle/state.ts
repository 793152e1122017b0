// What the page knows besides the battle. It lies in a world of its own, which outlasts each battle, so that the
// HUD can follow it with the same hooks.
import { createWorld, runtimeInfo, trait } from 'parvi';
import { hasNoGpu } from '../shared/render/three-canvas.js';
import type { Battle, Counts } from './sim/battle.js';

/** Whether the CPU stands in for a GPU. */
export const isSoftware = hasNoGpu();
const isHandheld = matchMedia('(pointer: coarse)').matches;

/** The values that each row of the panel offers. */
export const OPTIONS = {
  count: [2000, 10_000, 25_000, 50_000],
  threads: [...new Set([1, 2, 4, 8, runtimeInfo().threads])].sort((a, b) => a - b),
  picture: ['full', 'draft'],
};

/** A choice is kept in the page's address, so that it outlasts a reload. */
function fromAddress<Value>(name: string, options: Value[]): Value | undefined {
  const asked = new URLSearchParams(location.search).get(name);
  return options.find((option) => String(option) === asked);
}

export const Settings = trait({
  count: fromAddress('count', OPTIONS.count) ?? (isSoftware ? 2000 : isHandheld ? 10_000 : 50_000),
  threads: fromAddress('threads', OPTIONS.threads) ?? runtimeInfo().threads,
  picture: fromAddress('picture', OPTIONS.picture) ?? (isSoftware ? 'draft' : 'full'),
});
export const Paused = trait();

/** The battle that is on, and its counts as the HUD last showed them. */
export const Current = trait(() => undefined as unknown as { battle: Battle });
export const Score = trait((): Counts => ({ tick: 0, alive: [0, 0], losses: [0, 0] }));

/** The tick that a rewind goes back to. */
export const Saved = trait({ tick: 0 });

/** Means over the last half second, in milliseconds. */
export const Timings = trait({ tick: NaN, frame: NaN });

/** How many units the camera sees, and whether a draft shows them as dots. */
export const Sight = trait({ units: 0, asDots: false });

export const page = createWorld(Settings, Score, Saved, Timings, Sight);

export function choose(name: keyof typeof OPTIONS, value: number | string): void {
  page.set(Settings, { [name]: value });
  const address = new URL(location.href);
  address.searchParams.set(name, String(value));
  history.replaceState(null, '', address);
}
