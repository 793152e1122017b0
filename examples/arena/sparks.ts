import { types } from 'parvi';
import { ParticleSystem } from 'parvi/particles';

export const sparks = new ParticleSystem({
  capacity: 20_000,
  gravity: [0, 0, 0],
  extras: { color: types.vec3() },
  overLife: { size: [1, 0] },
});
sparks.addForce({ type: 'drag', strength: 3 });

// A ring about the z axis keeps the sparks in the plane of the arena.
const ring = sparks.addEmitter({
  shape: 'ring',
  direction: [0, 0, 1],
  radius: 0.1,
  lifetime: [0.3, 0.9],
  size: 0.12,
});

export function explode([x, y]: number[], color: number[], count: number, speed: number) {
  ring.set({ position: [x, y, 0], speed: [speed / 3, speed], extras: { color } });
  ring.burst(count);
}
