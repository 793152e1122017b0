import assert from 'node:assert/strict';

/** @typedef {{ count: number }} Case */

// The effect starts in its steady state, where 1 particle in 128 dies in each step and another is born.
export const DT = 1 / 64;
export const LIFETIME = 2;
export const CONE = { radius: 0.5, angle: 0.5 };
/** @type {[number, number]} */
export const SPEED = [4, 8];
/** @type {[number, number]} */
export const SIZE = [0.1, 0.3];
export const DRAG = 0.8;
export const TURBULENCE = { strength: 5, scale: 2, speed: 0.25 };
/** How many particles a check follows through a step. */
export const SAMPLE = 2000;

/**
 * @param {number} alive
 * @param {Case} params
 * @returns {void}
 */
export function checkPopulation(alive, { count }) {
  assert(Math.abs(alive / count - 1) < 0.02, `${alive} particles live, not about ${count}`);
}
