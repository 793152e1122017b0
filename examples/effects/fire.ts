import type { World } from 'parvi';
import { ParticleSystem } from 'parvi/particles';
import { extras, grainOf, showOf, spawnStand, type Show } from './show.js';

export function fire(world: World, count: number): Show {
  const system = new ParticleSystem({
    capacity: count,
    gravity: [0, 5.5, 0],
    extras,
    overLife: {
      size: { times: [0, 0.08, 0.45, 1], values: [0.1, 1, 0.8, 0] },
      color: {
        times: [0, 0.1, 0.3, 0.55, 0.8],
        values: [
          [0.1, 0.2, 1.2],
          [1.4, 0.75, 0.16],
          [1.3, 0.3, 0.02],
          [0.7, 0.05, 0.01],
          [0.1, 0.02, 0.08],
        ],
      },
    },
  });
  const base = {
    size: grainOf(count),
    follow: spawnStand(world, -3.6).follow,
    speed: [0.3, 0.9],
    lifetime: [1.2, 2.8],
  } as const;
  system.addEmitter({ ...base, shape: 'ring', radius: 1.7, thickness: 0.04, angle: 0.9, rate: count * 0.2 });
  system.addEmitter({ ...base, shape: 'ring', radius: 0.9, thickness: 0.08, angle: 0.5, rate: count * 0.17 });
  system.addEmitter({ ...base, shape: 'cone', radius: 0.15, speed: [2, 2.6], rate: count * 0.1 });
  // Embers.
  system.addEmitter({
    ...base,
    shape: 'cone',
    radius: 1,
    angle: 0.9,
    speed: [3, 9],
    size: 0.08,
    extras: { color: [60, 60, 60] },
    rate: 60,
  });

  const breeze = system.addForce({ type: 'wind', velocity: [0, 0, 0], strength: 1.7 });
  system.addForce({ type: 'attractor', position: [0, 0.5, 0], strength: 22, radius: 2.2 });
  system.addForce({ type: 'turbulence', strength: 5, scale: 2.6, speed: 0.45, octaves: 3 });
  return showOf(
    'Rings and a cone emit into wind and turbulence. Colour and size follow curves over each life.',
    system,
    { opacity: 0.12, stretch: 0.2 * grainOf(count) },
    (time) => breeze.set({ velocity: [0.35 * Math.sin(time * 0.7), 0, 0.3 * Math.sin(time * 1.1)] }),
  );
}
