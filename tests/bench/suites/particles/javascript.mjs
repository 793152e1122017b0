// What a careful programmer writes without parvi: one pass that integrates and swap-removes, with no
// allocation, no call and no Math.fround in the loop.
import { DT, firstLifetime, GRAVITY, LAUNCH, LIFETIME, trialOf } from './workload.mjs';

/** @typedef {(pool: Float32Array, alive: number, dt: number, gx: number, gy: number, gz: number) => number} Step */

/** @type {Step} */
function step(pool, alive, seconds, gx, gy, gz) {
  // Arithmetic unboxes the argument once, which V8 would otherwise do for every particle.
  const dt = +seconds * 1;
  const kickX = gx * dt;
  const kickY = gy * dt;
  const kickZ = gz * dt;
  let end = alive << 3;
  for (let at = 0; at < end;) {
    const lifetime = pool[at + 6] - dt;
    if (lifetime <= 0) {
      end -= 8;
      for (let i = 0; i < 8; i++) pool[at + i] = pool[end + i];
      continue;
    }
    const vx = pool[at + 3] + kickX;
    const vy = pool[at + 4] + kickY;
    const vz = pool[at + 5] + kickZ;
    const x = pool[at];
    const y = pool[at + 1];
    const z = pool[at + 2];
    pool[at] = x + vx * dt;
    pool[at + 1] = y + vy * dt;
    pool[at + 2] = z + vz * dt;
    pool[at + 3] = vx;
    pool[at + 4] = vy;
    pool[at + 5] = vz;
    pool[at + 6] = lifetime;
    at += 8;
  }
  return end >> 3;
}

/**
 * @param {import('./workload.mjs').Case} params
 * @returns {import('../../harness/suite.mjs').Trial}
 */
export function javascript(params) {
  const pool = new Float32Array(params.count * 8);
  let alive = 0;
  /** @param {number} lifetime */
  function spawn(lifetime) {
    const velocity = LAUNCH.map((speed) => speed + Math.random() - 0.5);
    pool.set([0, 0, 0, ...velocity, lifetime, 0.1 + 0.9 * Math.random()], alive++ * 8);
  }
  while (alive < params.count) spawn(firstLifetime(alive, params.deaths));

  const simulation = {
    refill() {
      while (alive < params.count) spawn(LIFETIME);
    },
    step: () => (alive = step(pool, alive, DT, 0, GRAVITY, 0)),
    snapshot: () => pool.slice(0, alive * 8),
  };
  return trialOf(params, simulation, 1e-5);
}
