import type { World } from 'parvi';
import { ParticleSystem } from 'parvi/particles';
import { extras, grainOf, showOf, spawnStand, type Show } from './show.js';

const ARMS = 5;
const HUB_HEIGHT = 0.4;

export function sparks(world: World, count: number): Show {
  const system = new ParticleSystem({
    capacity: count,
    extras,
    overLife: {
      size: [0.7, 1.3, 2, 2, 0],
      color: [
        [1.2, 1, 0.7],
        [1.2, 0.4, 0.05],
        [1, 0.06, 0.2],
        [0.2, 0.08, 1],
        [0.02, 0.4, 1],
      ],
    },
  });
  const rate = count / ARMS / 4;
  const size = 0.5 * grainOf(count);
  // A streak is as long at any count, so finer ones must be dimmer.
  const dim = (2.4 * size) / (size + 0.15);
  const bright = { size: 0.05, extras: { color: [25, 25, 25] } };
  const splinters = system.addEmitter({
    ...bright,
    size: 0.03,
    angle: 1.2,
    speed: [0.5, 2.5],
    lifetime: [0.2, 0.5],
    inherit: 0.4,
  });
  const onContact = { emitter: splinters, count: 8, minSpeed: 4 };
  const wheel = spawnStand(world, HUB_HEIGHT);
  for (let arm = 0; arm < ARMS; arm++) {
    const angle = (2 * Math.PI * arm) / ARMS;
    const [x, z] = [Math.cos(angle), Math.sin(angle)];
    const cone = {
      shape: 'cone',
      follow: wheel.follow,
      position: [0.2 * x, 0, 0.2 * z],
      direction: [0.5 * x, 1, 0.5 * z],
    } as const;
    const extras = { color: [dim, dim, dim] };
    system.addEmitter({ ...cone, angle: 0.018, speed: [5.6, 6.3], lifetime: [3.2, 4], rate, size, extras });
    system.addEmitter({ ...cone, ...bright, angle: 0.35, speed: [3, 8], lifetime: 3, rate: 25, onContact });
  }
  system.addForce({ type: 'drag', strength: 0.5 });
  system.addForce({ type: 'plane', position: [0, -2.4, 0], restitution: 0.62, friction: 0.02 });

  return showOf(
    'Five cones turn on a wheel. Their sparks stretch, bounce on a plane, and splinter where they hit it.',
    system,
    { opacity: 0.12, stretch: 0.03 },
    (time) => wheel.turnTo(-1.1 * time),
  );
}
