import { types } from 'parvi';
import { createGpuMirror } from 'parvi/gpu';
import { particleKernel } from 'parvi/kernel';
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
  expectTypeOf(system.addForce(system.forces[0].settings)).toEqualTypeOf<Force>();
  // @ts-expect-error That belongs to turbulence.
  wind.set({ octaves: 2 });
  // @ts-expect-error A wind needs a velocity.
  system.addForce({ type: 'wind' });
  // @ts-expect-error Drag has no radius.
  system.addForce({ type: 'drag', radius: 1 });
});

test('a kernel force has checked dimensions and typed uniforms', () => {
  const kernel = particleKernel(
    extras,
    { pull: types.f32(0, { s: -2 }), on: types.bool() },
    (p, { pull, dt }) => {
      p.velocity = p.velocity.sub(p.position.mul(pull).mul(dt));
      p.color = p.color.mul(p.spin);
      // @ts-expect-error A velocity is no position.
      p.position = p.position.add(p.velocity);
    },
  );
  const force = system.addForce({ type: 'kernel', kernel, uniforms: { pull: 1, on: true } });
  force.set({ uniforms: { pull: 2 } });
  // @ts-expect-error That is no number.
  force.set({ uniforms: { pull: true } });
  // @ts-expect-error A uniform is missing.
  system.addForce({ type: 'kernel', kernel, uniforms: { pull: 1 } });
});
