// What the fighting leaves to be seen: fire, smoke, wrecks and scorched ground. The simulation only reports its hits
// and deaths, and nothing here changes its course.
import { createWorld, trait, types } from 'parvi';
import { quatFromEuler, Transform, updateTransforms } from 'parvi/scene';
import { createCodec, restoreParticles, saveParticles } from 'parvi/serialize';
import { emitters, fire, smoke } from './fire-and-smoke.js';
import { fadeScorch, scorch, scorchMap, scorchPixels } from './scorch.js';
import type { Events, TickReport } from './sim/battle.js';
import { KIND, TICK } from './sim/stats.js';
import { page, Settings } from './state.js';

const VEHICLES = [KIND.tank, KIND.artillery];
const WRECK_SECONDS = 14;
/** A wreck stops burning for its last seconds, and sinks into the ground. */
const SINKING_SECONDS = 3;

export const Wreck = trait({ secondsLeft: types.f32(WRECK_SECONDS) });
export const wrecks = createWorld();
const codec = createCodec({ Wreck, Transform });

/** The places of the events of some kinds, as x, y, z, x, y, z… A `lift` keeps the ground from cutting a sprite. */
function placesOf({ x, y, z, kind }: Events, kinds: number[], lift = 0): number[] {
  const places: number[] = [];
  for (let row = 0; row < x.length; row++)
    if (kinds.includes(kind[row])) places.push(x[row], y[row] + lift, z[row]);
  return places;
}

/** Ages the wrecks, and returns the places of some that give off a puff in this tick. */
function burnWrecks(puffsPerSecond: number): number[] {
  const places: number[] = [];
  wrecks.query(Wreck, Transform).updateEach(([wreck, { position }], entity) => {
    wreck.secondsLeft -= TICK;
    if (wreck.secondsLeft <= 0) entity.destroy();
    else if (wreck.secondsLeft < SINKING_SECONDS) position[1] -= 0.6 * TICK;
    else if (Math.random() < puffsPerSecond * TICK) places.push(position[0], position[1] + 1.2, position[2]);
  });
  return places;
}

/** Shows what happened in one tick, and moves the rest on by as long. */
export function stepAftermath({ hits, deaths }: TickReport): void {
  const isDraft = page.get(Settings)!.picture === 'draft';
  const bombs = placesOf(hits, [KIND.artillery], 1);
  const shells = placesOf(hits, [KIND.tank], 0.5);
  const vehicles = placesOf(deaths, VEHICLES);
  const explosions = placesOf(deaths, VEHICLES, 2.5);
  const burning = burnWrecks(isDraft ? 1.5 : 5);

  emitters.blast.burstAt(bombs, isDraft ? 1 : 3);
  emitters.dust.burstAt(bombs, isDraft ? 1 : 2);
  emitters.flash.burstAt(shells, 1);
  emitters.fireball.burstAt(explosions, isDraft ? 3 : 8);
  emitters.flame.burstAt(burning, isDraft ? 1 : 2);
  emitters.soot.burstAt(burning, 1);
  if (!isDraft) {
    emitters.sparks.burstAt(bombs, 6);
    emitters.sparks.burstAt(explosions, 24);
    emitters.puff.burstAt(shells, 1);
  }
  fire.updateSync(TICK);
  smoke.updateSync(TICK);

  fadeScorch();
  scorch(bombs, 3.2, 0.3);
  scorch(vehicles, 4.5, 0.9);
  scorch(placesOf(deaths, [KIND.infantry]), 1.3, 0.5);
  for (let at = 0; at < vehicles.length; at += 3) {
    const rotation = quatFromEuler(0.25 * Math.random(), 2 * Math.PI * Math.random(), 0.25 * Math.random());
    wrecks.spawn(Wreck, Transform({ position: vehicles.slice(at, at + 3), rotation }));
  }
  updateTransforms(wrecks);
}

export function saveAftermath(): Record<'wrecks' | 'fire' | 'smoke' | 'scorch', Uint8Array> {
  return {
    wrecks: codec.save(wrecks),
    fire: saveParticles(fire),
    smoke: saveParticles(smoke),
    scorch: scorchPixels.slice(),
  };
}

export function restoreAftermath(saved: ReturnType<typeof saveAftermath>): void {
  codec.restore(wrecks, saved.wrecks);
  updateTransforms(wrecks);
  restoreParticles(fire, saved.fire);
  restoreParticles(smoke, saved.smoke);
  scorchPixels.set(saved.scorch);
  scorchMap.needsUpdate = true;
}

export function clearAftermath(): void {
  wrecks.reset();
  fire.clear();
  smoke.clear();
  scorchPixels.fill(0);
  scorchMap.needsUpdate = true;
}
