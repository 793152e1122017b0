// What the three versions of the battle have in common.

/** The bounding radius of each model: infantry, tank, its turret, artillery, its gun, bullet and shell. */
export const RADII = [2, 3, 3, 3, 4, 1, 1];
export const MODEL = { infantry: 0, tank: 1, turret: 2, artillery: 3, gun: 4, bullet: 5, shell: 6 } as const;

/** A camera behind red's lines and above them, which sees about half of the units. */
export const VIEW_PROJECTION = ((): number[] => {
  const [eyeX, eyeY, pitch] = [-190, 170, 0.7];
  const [focal, aspect, near, far] = [1 / Math.tan(0.5), 16 / 9, 1, 3000];
  const [sin, cos] = [Math.sin(pitch), Math.cos(pitch)];
  const right = [0, 0, 1, 0];
  const up = [sin, cos, 0, -(sin * eyeX + cos * eyeY)];
  const ahead = [cos, -sin, 0, -(cos * eyeX - sin * eyeY)];
  return [0, 1, 2, 3].flatMap((column) => [
    (right[column] * focal) / aspect,
    up[column] * focal,
    (ahead[column] * (far + near) - (column === 3 ? 2 * far * near : 0)) / (far - near),
    ahead[column],
  ]);
})();

/** What a renderer would upload for one model: 16 and 3 floats for each instance in view. */
export interface Instances {
  matrices: Float32Array;
  colors: Float32Array;
}

/** Sums over all ticks so far. */
export interface Totals {
  attackers: number;
  fired: number;
  hits: number;
  deaths: number;
}

export interface UnitState {
  x: number;
  z: number;
  health: number;
  state: number;
}

export interface Game {
  /** One tick, and then culling and packing. */
  frame(): void | Promise<void>;
  readonly totals: Totals;
  /** Those of the last frame, by model. */
  readonly instances: readonly Instances[];
  /** The living units, by their serial numbers. */
  units(): Map<number, UnitState>;
}
