import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { ParticleSystem } from 'parvi/particles';
import { runtimeInfo } from 'parvi';
import { DT, firstLifetime, LAUNCH, LIFETIME, ORIGIN, trialOf } from './workload.mjs';

/**
 * @param {import('./workload.mjs').Case} params
 * @param {'aos' | 'soa'} layout
 * @param {number} threads
 * @returns {Promise<import('../../harness/suite.mjs').Trial>}
 */
export async function parvi(params, layout, threads) {
  const system = new ParticleSystem({ capacity: params.count, layout });
  for (let i = 0; i < params.count; i++) system.spawn(ORIGIN, LAUNCH, firstLifetime(i, params.deaths));
  // Workers start in the background, and a step does not wait for them.
  await system.update(0, threads);
  await setTimeout(200);
  assert(runtimeInfo().threads >= threads, runtimeInfo().reason);

  const emission = { position: ORIGIN, velocity: LAUNCH, lifetime: LIFETIME };
  const simulation = {
    refill: () => system.emit(params.count, emission),
    step: threads === 1 ? () => system.updateSync(DT) : () => system.update(DT, threads),
    snapshot: () => new Float32Array(system.vertexBytes.slice().buffer),
  };
  return trialOf(params, simulation, 0);
}
