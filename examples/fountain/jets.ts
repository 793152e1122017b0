// Each ring of nozzles is an entity, so the inspector can reshape the fountain while it runs.
import { setNames, trait, type World } from 'parvi';
import type { Emission } from 'parvi/particles';

export const GRAVITY = 9.81;
const TURN = 2 * Math.PI;
/** How long a particle outlives its fall into the water, at most, in seconds. The shader draws that as spray. */
const SPRAY_SECONDS = 0.7;
const SHORTEST_LIFETIME = 0.01;
/** A little under the mean lifetime of the bursts below, so that a rate based on it keeps a pool full. */
export const MEAN_LIFETIME = 3.45;

/** A ring gets `share` of the water and turns by `spin` radians a second. With no nozzles it is one round slot. */
const Ring = trait({ name: '', share: 0, radius: 0, nozzles: 0, spin: 0 });
/** The water's speed upwards, outwards and along the ring. */
const Aim = trait({ up: 0, out: 0, along: 0 });
/** The most that chance adds to a burst's speed. The larger `rarity` is, the fewer bursts get much of `up`. */
const Scatter = trait({ up: 0, out: 0, rarity: 1 });
/** A swell in the speed, which has `crests` around the ring and moves on by `pace` radians a second. */
const Wave = trait({ up: 0, out: 0, crests: 0, pace: 0 });

setNames({ Ring, Aim, Scatter, Wave });

export function spawnJets(world: World): void {
  world.spawn(
    Ring({ name: 'Geyser', share: 17, radius: 0.3 }),
    Aim({ up: 30 }),
    Scatter({ up: -4, out: 1.3, rarity: 0.5 }),
    Wave({ up: 0.7, pace: 0.8 }),
  );
  world.spawn(
    Ring({ name: 'Petals', share: 38, radius: 2, nozzles: 8, spin: 0.1 }),
    Aim({ up: 23.5, out: 5.6 }),
    Scatter({ up: -1.5, rarity: 2 }),
    Wave({ out: 1, pace: 0.5 }),
  );
  world.spawn(
    Ring({ name: 'Bell', share: 10, radius: 1 }),
    Aim({ up: 13, out: 5 }),
    Scatter,
    Wave({ up: 0.8, crests: 9, pace: 2 }),
  );
  world.spawn(
    Ring({ name: 'Arches', share: 35, radius: 47, nozzles: 36 }),
    Aim({ up: 12.5, out: -2.6, along: 2.6 }),
    Scatter,
    Wave({ up: 2, crests: 3, pace: -0.7 }),
  );
}

/** The rings that get water. They are read once for all the bursts of a step. */
export function readJets(world: World) {
  return world
    .query(Ring, Aim, Scatter, Wave)
    .map((jet) => ({
      ring: jet.get(Ring)!,
      aim: jet.get(Aim)!,
      scatter: jet.get(Scatter)!,
      wave: jet.get(Wave)!,
    }))
    .filter(({ ring }) => ring.share > 0);
}

type Jet = ReturnType<typeof readJets>[number];

/** Picks a ring at random, each as often as its share says. */
function pickJet(jets: Jet[]): Jet {
  let left = Math.random() * jets.reduce((sum, { ring }) => sum + ring.share, 0);
  return jets.find(({ ring }) => (left -= ring.share) < 0) ?? jets[0];
}

/** A burst that left one of the nozzles `age` seconds before `time`. */
export function burst(jets: Jet[], time: number, age: number): Emission {
  const { ring, aim, scatter, wave } = pickJet(jets);
  const around = ring.nozzles >= 1 ? Math.floor(Math.random() * ring.nozzles) / ring.nozzles : Math.random();
  const angle = around * TURN + ring.spin * (time - age);
  const swell = Math.sin(angle * wave.crests + wave.pace * (time - age));
  const up = aim.up + wave.up * swell + scatter.up * Math.random() ** Math.abs(scatter.rarity);
  const out = aim.out + wave.out * swell + scatter.out * Math.random() ** 2;

  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [vx, vz] = [out * cos - aim.along * sin, out * sin + aim.along * cos];
  return {
    position: [ring.radius * cos + vx * age, (up - (GRAVITY * age) / 2) * age, ring.radius * sin + vz * age],
    velocity: [vx, up - GRAVITY * age, vz],
    lifetime: Math.max((2 * up) / GRAVITY + SPRAY_SECONDS * Math.random() ** 2 - age, SHORTEST_LIFETIME),
  };
}
