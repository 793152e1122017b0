import { types, type World } from 'parvi';
import { ParticleSystem } from 'parvi/particles';
import { createParticleView } from 'parvi/three';
import { paintPuffs, TILES } from '../shared/render/puffs.js';
import { spawnStand, type Show } from './show.js';

const COLORS = [
  [1.3, 0.08, 0.16],
  [1.4, 0.75, 0.06],
  [0.05, 0.45, 1.4],
];
const LIFETIME = 5.5;
const TURN_PER_SECOND = 1.1;

export function smoke(world: World, points: number, sort: boolean): Show {
  // A puff covers far more of the picture than a spark does.
  const count = points / 10;
  const system = new ParticleSystem({
    capacity: count,
    gravity: [0, 1.75, 0],
    extras: { color: types.vec4([1, 1, 1, 1]), rotation: types.f32(), spin: types.f32() },
    overLife: {
      size: [0.25, 0.7, 0.9, 1.1],
      color: {
        times: [0.7, 1],
        values: [
          [1, 1, 1, 1],
          [0.8, 0.8, 0.8, 0],
        ],
      },
    },
    fixedStep: 1 / 60,
  });
  system.addForce({ type: 'drag', strength: 1.2 });
  system.addForce({ type: 'turbulence', strength: 0.55, scale: 2.5, octaves: 2 });

  const wheel = spawnStand(world, -3.8);
  const size = 14 / Math.cbrt(count);
  COLORS.forEach((color, i) => {
    const angle = (2 * Math.PI * i) / COLORS.length;
    const [x, z] = [Math.cos(angle), Math.sin(angle)];
    system.addEmitter({
      follow: wheel.follow,
      shape: 'cone',
      position: [0.5 * x, 0, 0.5 * z],
      direction: [x, 0.2, z],
      angle: 0.14,
      speed: [2.3, 2.9],
      size: [0.7 * size, size],
      lifetime: LIFETIME,
      rate: count / LIFETIME / COLORS.length,
      extras: {
        color: [
          [...color.map((part) => 0.45 * part), 1],
          [...color, 1],
        ],
        rotation: [-0.6, 0.6],
        spin: [-0.3, 0.3],
      },
    });
  });

  let time = 0;
  const turnWheel = (dt: number) => wheel.turnTo(TURN_PER_SECOND * (time += dt));
  for (let second = 0; second < LIFETIME; second++) {
    turnWheel(1);
    system.prewarm(1);
  }

  const map = paintPuffs();
  const view = createParticleView(system, { map, tiles: TILES, blending: 'alpha', sort });
  return {
    caption:
      'Three nozzles turn with an entity. The engine sorts their smoke, so that near puffs cover far ones.',
    object: view,
    step: (dt) => (turnWheel(dt), system.advance(dt)),
    alive: () => system.alive,
    dispose() {
      for (const made of [view, map, system]) made.dispose();
    },
  };
}
