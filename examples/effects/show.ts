import { types } from 'parvi';
import { Particle, type ParticleSystem } from 'parvi/particles';
import type { Points } from '../shared/stage.js';

/** One of the page's scenes, with about `count` points. */
export type MakeShow = (count: number) => Show;

export interface Show {
  readonly caption: string;
  step(dt: number): Promise<unknown>;
  points(): Points;
  dispose(): void;
}

/** Every effect's particles have a colour. */
export const extras = { color: types.vec3([1, 1, 1]) };

export const WEIGHTLESS = [0, 0, 0];

const { position, size } = Particle.offsets;

/** Shows a particle system. `direct` changes its emitters and forces before each step. */
export function showOf(
  caption: string,
  system: ParticleSystem<typeof extras>,
  direct?: (time: number, dt: number) => void,
): Show {
  let time = 0;
  return {
    caption,
    step(dt) {
      direct?.((time += dt), dt);
      return system.update(dt);
    },
    points: () => ({
      count: system.alive,
      lead: 0,
      streams: [
        {
          view: system.vertexBytes,
          stride: Particle.byteLength,
          attributes: [
            { offset: position, floats: 3 },
            { offset: size, floats: 1 },
          ],
        },
        { view: system.extras.color, stride: 12, attributes: [{ offset: 0, floats: 3 }] },
      ],
    }),
    dispose: () => system.dispose(),
  };
}
