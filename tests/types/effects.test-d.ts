import { types } from 'parvi';
import { createGpuMirror } from 'parvi/gpu';
import { ParticleSystem, type Emitter, type Force, type WindForce } from 'parvi/particles';
import { expectTypeOf, test } from 'vitest';

declare const device: GPUDevice;
const extras = { color: types.vec3(), spin: types.f32() };
const system = new ParticleSystem({ extras, overLife: { size: [0, 1], color: [[1, 1, 1]] } });

test('extra fields are known by name and by width', () => {
  expectTypeOf(system.extras).toEqualTypeOf<{ readonly color: Float32Array; readonly spin: Float32Array }>();
  system.addEmitter({
    extras: {
      spin: [0, 1],
      color: [
        [0, 0, 0],
        [1, 1, 1],
      ],
    },
  });
  // @ts-expect-error No such field.
  system.addEmitter({ extras: { colour: [1, 1, 1] } });
  // @ts-expect-error A vector takes no single number.
  system.addEmitter({ extras: { color: 1 } });
  // @ts-expect-error No such field.
  new ParticleSystem({ extras, overLife: { mass: [0, 1] } });
  // @ts-expect-error Extra fields are floats.
  new ParticleSystem({ extras: { id: types.u32() } });
});

test('a system with extras goes wherever a system does', () => {
  const plain: ParticleSystem = system;
  const emitter: Emitter = system.addEmitter();
  const force: Force = system.addForce({ type: 'drag' });
  createGpuMirror(device, system, { extra: 'color' });
});

test('a force has the settings of its type', () => {
  const wind = system.addForce({ type: 'wind', velocity: [1, 0, 0] });
  expectTypeOf(wind).toEqualTypeOf<Force<WindForce>>();
  // @ts-expect-error That belongs to turbulence.
  wind.set({ octaves: 2 });
  // @ts-expect-error A wind needs a velocity.
  system.addForce({ type: 'wind' });
  // @ts-expect-error Drag has no radius.
  system.addForce({ type: 'drag', radius: 1 });
});
