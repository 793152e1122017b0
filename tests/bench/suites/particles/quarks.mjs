import { MeshBasicMaterial, Scene } from 'three';
import {
  ApplyForce,
  BatchedRenderer,
  ConstantValue,
  ParticleSystem,
  PointEmitter,
  Vector3,
} from 'three.quarks';
import { DT, firstLifetime, GRAVITY, LIFETIME, trialOf } from './workload.mjs';

/**
 * Stepped through its BatchedRenderer, which also fills the buffers that it draws from.
 * @param {import('./workload.mjs').Case} params
 * @returns {import('../../harness/suite.mjs').Trial}
 */
export function quarks(params) {
  const system = new ParticleSystem({
    shape: new PointEmitter(),
    startLife: new ConstantValue(LIFETIME),
    startSpeed: new ConstantValue(5),
    emissionOverTime: new ConstantValue(0),
    behaviors: [new ApplyForce(new Vector3(0, 1, 0), new ConstantValue(GRAVITY))],
    material: new MeshBasicMaterial(),
    worldSpace: true,
  });
  const renderer = new BatchedRenderer();
  new Scene().add(renderer, system.emitter);
  renderer.addSystem(system);
  // The first update registers the system again, and so steps it twice.
  renderer.update(0);

  function refill() {
    system.emissionState.waitEmiting = params.count - system.particleNum;
    system.emit(0, system.emissionState, /** @type {any} */ (system.emitter.matrixWorld));
  }
  refill();
  system.particles.forEach((particle, i) => (particle.life = firstLifetime(i, params.deaths)));

  function snapshot() {
    const floats = new Float32Array(system.particleNum * 8);
    for (let i = 0; i < system.particleNum; i++) {
      const { position: p, velocity: v, life, age, size } = system.particles[i];
      floats.set([p.x, p.y, p.z, v.x, v.y, v.z, life - age, size.x], i * 8);
    }
    return floats;
  }
  return trialOf(params, { refill, step: () => renderer.update(DT), snapshot }, 1e-5);
}
