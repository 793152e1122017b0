import type { Emission } from 'parvi/particles';

export const GRAVITY = 9.81;
const TURN = 2 * Math.PI;
/** How long a particle outlives its fall into the water, at most, in seconds. The shader draws that as spray. */
const SPRAY_SECONDS = 0.7;
/** A little under the mean lifetime of the bursts below, so that a rate based on it keeps a pool full. */
export const MEAN_LIFETIME = 3.45;

/** A nozzle: where it stands on the pond, and its speed upwards, outwards and along its ring. */
interface Jet {
  angle: number;
  radius: number;
  up: number;
  out: number;
  along: number;
}

const oneOf = (count: number) => (Math.floor(Math.random() * count) / count) * TURN;

/** Picks a nozzle at random, as it is aimed at `time`. */
function pickJet(time: number): Jet {
  const share = Math.random();
  if (share < 0.17) {
    // The geyser in the middle.
    const up = 30 + 0.7 * Math.sin(time * 0.8) - 4 * Math.sqrt(Math.random());
    return { angle: Math.random() * TURN, radius: 0.3, up, out: 1.3 * Math.random() ** 2, along: 0 };
  }
  if (share < 0.55) {
    // Petals that open and close around it.
    const angle = oneOf(8) + time * 0.1;
    return {
      angle,
      radius: 2,
      up: 23.5 - 1.5 * Math.random() ** 2,
      out: 5.6 + Math.sin(time * 0.5),
      along: 0,
    };
  }
  if (share < 0.65) {
    // A low, rippling bell.
    const angle = Math.random() * TURN;
    return { angle, radius: 1, up: 13 + 0.8 * Math.sin(angle * 9 + time * 2), out: 5, along: 0 };
  }
  // Arches on the rim, with a wave running round them.
  const angle = oneOf(36);
  return { angle, radius: 47, up: 12.5 + 2 * Math.sin(angle * 3 - time * 0.7), out: -2.6, along: 2.6 };
}

/** A burst that left one of the nozzles `age` seconds before `time`. */
export function burst(time: number, age: number): Emission {
  const { angle, radius, up, out, along } = pickJet(time - age);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [vx, vz] = [out * cos - along * sin, out * sin + along * cos];
  return {
    position: [radius * cos + vx * age, (up - (GRAVITY * age) / 2) * age, radius * sin + vz * age],
    velocity: [vx, up - GRAVITY * age, vz],
    lifetime: (2 * up) / GRAVITY + SPRAY_SECONDS * Math.random() ** 2 - age,
  };
}
