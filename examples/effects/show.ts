import { types, type World } from 'parvi';
import type { ParticleSystem } from 'parvi/particles';
import { quatFromEuler, Transform } from 'parvi/scene';
import { createParticleView, type ParticleViewOptions } from 'parvi/three';
import type { MeshBasicMaterial, Object3D } from 'three';

/** Builds one of the page's scenes in an empty world, with about `count` points. Only smoke asks whether to sort. */
export type MakeShow = (world: World, count: number, sort: boolean) => Show;

export interface Show {
  readonly caption: string;
  readonly object: Object3D;
  step(dt: number): Promise<unknown>;
  alive(): number;
  dispose(): void;
}

/** Every effect's particles have a colour. */
export const extras = { color: types.vec3([1, 1, 1]) };

export const WEIGHTLESS = [0, 0, 0];

/** The size at which any count of particles covers the same area, and so gives the same light. */
export const grainOf = (count: number) => 22 / Math.sqrt(count);

/** Spawns an entity for emitters to stand on. They take `follow` as a setting, and then move and turn with it. */
export function spawnStand(world: World, height: number) {
  const entity = world.spawn(Transform({ position: [0, height, 0] }));
  return {
    follow: { entity, trait: Transform, field: 'position', rotation: true },
    turnTo(angle: number): void {
      if (entity.isAlive()) entity.set(Transform, { rotation: quatFromEuler(0, angle, 0) });
    },
  };
}

interface Look extends Pick<ParticleViewOptions, 'stretch'> {
  opacity: number;
}

/** Shows a particle system as light. `direct` changes its emitters and forces before each step. */
export function showOf(
  caption: string,
  system: ParticleSystem<typeof extras>,
  { opacity, stretch }: Look,
  direct?: (time: number, dt: number) => void,
): Show {
  const view = createParticleView(system, { blending: 'additive', stretch });
  (view.material as MeshBasicMaterial).opacity = opacity;
  let time = 0;
  return {
    caption,
    object: view,
    step(dt) {
      direct?.((time += dt), dt);
      return system.update(dt);
    },
    alive: () => system.alive,
    dispose: () => (view.dispose(), system.dispose()),
  };
}
