// Helpers for the systems. Each uses only its arguments, as a compiled system requires.
import type { Vec4 } from 'parvi';

/** Turns a direction of length 1 towards another, by a share of the difference. */
export function turn(x: number, z: number, toX: number, toZ: number, share: number): [number, number] {
  // Blending never leaves a direction that is exactly opposite, so a goal behind counts as one at the side.
  const isBehind = x * toX + z * toZ < -0.9;
  const [goalX, goalZ] = isBehind ? [z, -x] : [toX, toZ];
  const [newX, newZ] = [x + (goalX - x) * share, z + (goalZ - z) * share];
  const scale = 1 / Math.sqrt(newX * newX + newZ * newZ);
  return [newX * scale, newZ * scale];
}

/** The rotation about y that points +z along a direction of length 1. */
export function facing(x: number, z: number): Vec4 {
  const [y, w] = z < 0 ? [1 - z, x] : [x, 1 + z];
  const scale = 1 / Math.sqrt(y * y + w * w);
  return [0, y * scale, 0, w * scale];
}

/** A rotation about y, followed by the tilt that stands a model on a slope. */
export function tilted([, y, , w]: Vec4, slopeX: number, slopeZ: number): Vec4 {
  const up = 1 + Math.sqrt(1 + slopeX * slopeX + slopeZ * slopeZ);
  const scale = 1 / Math.sqrt(up * up + slopeX * slopeX + slopeZ * slopeZ);
  const [a, b, c] = [-slopeZ * scale, slopeX * scale, up * scale];
  return [a * w - b * y, c * y, a * y + b * w, c * w];
}
