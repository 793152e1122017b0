// Two particle systems serve the whole field. Their emitters have no rate: each bursts wherever it is told to.
import { types } from 'parvi';
import { ParticleSystem } from 'parvi/particles';
import { isSoftware } from './state.js';

/** Births that find a pool full are dropped, so the capacity also limits what a software renderer has to draw. */
const capacity = isSoftware ? 2000 : 24_000;

export const fire = new ParticleSystem({
  capacity,
  gravity: [0, 2, 0],
  extras: { color: types.vec3([1.4, 1.4, 1.4]) },
  overLife: {
    size: { times: [0, 0.2, 1], values: [0.5, 1, 0.7] },
    color: {
      times: [0, 0.25, 0.6, 1],
      values: [
        [1, 0.6, 0.2],
        [0.7, 0.15, 0.012],
        [0.22, 0.015, 0.002],
        [0, 0, 0],
      ],
    },
  },
});
fire.addForce({ type: 'drag', strength: 2 });

export const smoke = new ParticleSystem({
  capacity,
  gravity: [0, 2.6, 0],
  extras: { color: types.vec4([1, 1, 1, 1]), rotation: types.f32(), spin: types.f32() },
  overLife: {
    size: [0.3, 0.65, 0.85, 1],
    color: {
      times: [0, 0.08, 0.4, 1],
      values: [
        [2.2, 1.2, 0.6, 0],
        [1.3, 1, 0.8, 1],
        [1.2, 1.2, 1.2, 0.6],
        [2, 2, 2.2, 0],
      ],
    },
  },
});
smoke.addForce({ type: 'wind', velocity: [1.2, 0, -2.2], strength: 0.7 });
smoke.addForce({ type: 'turbulence', strength: 0.7, scale: 14 });

const tumbling = { rotation: [-0.7, 0.7], spin: [-0.3, 0.3] } as const;

export const emitters = {
  flash: fire.addEmitter({ speed: 0, size: [2, 3], lifetime: 0.3 }),
  blast: fire.addEmitter({ angle: 1.3, speed: [2, 7], size: [3, 5], lifetime: [0.3, 0.6] }),
  fireball: fire.addEmitter({ angle: 1.2, speed: [3, 13], size: [3.5, 6.5], lifetime: [0.6, 1.2] }),
  sparks: fire.addEmitter({ angle: 1.2, speed: [10, 28], size: [0.3, 0.55], lifetime: [0.4, 1] }),
  flame: fire.addEmitter({ shape: 'cone', radius: 1, speed: [1, 3], size: [1.6, 3], lifetime: [0.6, 1] }),
  puff: smoke.addEmitter({
    ...{ angle: 1, speed: 1, size: [3, 5], lifetime: [1, 1.8] },
    extras: { ...tumbling, color: [0.4, 0.38, 0.36, 0.4] },
  }),
  dust: smoke.addEmitter({
    ...{ angle: 0.9, speed: [1, 5], size: [7, 11], lifetime: [1.5, 3] },
    extras: { ...tumbling, color: [0.34, 0.27, 0.2, 0.5] },
  }),
  soot: smoke.addEmitter({
    ...{ angle: 0.2, speed: [2, 4], size: [7, 11], lifetime: [4, 7] },
    extras: { ...tumbling, color: [0.06, 0.055, 0.06, 0.7] },
  }),
};
