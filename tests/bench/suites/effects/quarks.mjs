import assert from 'node:assert/strict';
import { MeshBasicMaterial, Scene } from 'three';
import * as Quarks from 'three.quarks';
import { checkPopulation, CONE, DRAG, DT, LIFETIME, SAMPLE, SIZE, SPEED, TURBULENCE } from './workload.mjs';

/** @type {(value: number) => Quarks.Vector3} */
const onEachAxis = (value) => new Quarks.Vector3(value, value, value);

/**
 * Stepped through its BatchedRenderer, which also fills the buffers that it draws from.
 * @param {import('./workload.mjs').Case} params
 * @param {boolean} isTurbulent
 * @returns {import('../../harness/suite.mjs').Trial}
 */
export function quarks(params, isTurbulent) {
  const { strength, scale, speed } = TURBULENCE;
  // With a limit of 0 this is linear drag, at 20 times its second argument.
  const drag = new Quarks.LimitSpeedOverLife(/** @type {any} */ (new Quarks.ConstantValue(0)), DRAG / 20);
  const turbulence = new Quarks.TurbulenceField(
    onEachAxis(scale),
    1,
    onEachAxis(strength),
    onEachAxis(speed),
  );
  const system = new Quarks.ParticleSystem({
    shape: new Quarks.ConeEmitter(CONE),
    startLife: new Quarks.ConstantValue(LIFETIME),
    startSpeed: new Quarks.IntervalValue(...SPEED),
    startSize: new Quarks.IntervalValue(...SIZE),
    emissionOverTime: new Quarks.ConstantValue(params.count / LIFETIME),
    behaviors: isTurbulent ? [drag, turbulence] : [drag],
    material: new MeshBasicMaterial(),
    worldSpace: true,
  });
  const renderer = new Quarks.BatchedRenderer();
  new Scene().add(renderer, system.emitter);
  renderer.addSystem(system);
  // The first update registers the system again, and so steps it twice.
  renderer.update(0);

  system.emissionState.waitEmiting = params.count;
  system.emit(0, system.emissionState, /** @type {any} */ (system.emitter.matrixWorld));
  system.particles.forEach((particle, i) => {
    particle.age = LIFETIME * (1 - i / params.count);
    particle.position.addScaledVector(particle.velocity, particle.age);
  });

  const run = () => renderer.update(DT);
  function check() {
    const sample = system.particles
      .slice(0, system.particleNum)
      .filter(({ age }) => age < LIFETIME - 2 * DT)
      .slice(0, SAMPLE)
      .map((particle) => ({
        particle,
        position: particle.position.clone(),
        velocity: particle.velocity.clone(),
      }));
    run();
    let stirred = 0;
    for (const { particle, position, velocity } of sample) {
      assert(position.addScaledVector(particle.velocity, DT).distanceTo(particle.position) < 1e-9);
      stirred += velocity.multiplyScalar(1 - DRAG * DT).distanceTo(particle.velocity) / DT / SAMPLE;
    }
    assert(
      isTurbulent ? stirred > strength / 10 && stirred < strength : stirred < 1e-9,
      `stirred by ${stirred}`,
    );
    checkPopulation(system.particleNum, params);
  }
  return { items: params.count, run, check };
}
