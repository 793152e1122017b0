// World matrices, culling and packing by hand. Unlike a general library, these loops know that the hierarchy has two
// levels, that no matrix has a perspective, and that no model's scale changes its bounding radius.
import { RADII, VIEW_PROJECTION, type Instances } from '../scenario.js';
import type { Columns } from './storage.js';

type Ids = ArrayLike<number>;

const PLANES = Float64Array.from(
  [0, 1, 2].flatMap((row) =>
    [-1, 1].flatMap((sign) => {
      const plane = [0, 4, 8, 12].map((at) => VIEW_PROJECTION[at + 3] + sign * VIEW_PROJECTION[at + row]);
      return plane.map((value) => value / Math.hypot(plane[0], plane[1], plane[2]));
    }),
  ),
);

export function createDrawing(
  { Transform, Turret, Paint }: Columns,
  capacity: number,
): {
  /** Writes each entity's own transform to its world matrix. */
  compose(ids: Ids): void;
  /** Multiplies each turret's matrix by its hull's. */
  attach(ids: Ids): void;
  cullAndPack(ids: Ids, model: number): Instances;
} {
  const { x: atX, y: atY, z: atZ, qx, qy, qz, qw, scaleX, scaleY, scaleZ } = Transform;
  const { hull } = Turret;
  const { red, green, blue } = Paint;
  // The last row of a matrix never changes, so it is written once, here.
  const m = new Float32Array(16 * capacity).map((_, i) => (i % 16 === 15 ? 1 : 0));
  const buffers = RADII.map(() => ({
    matrices: new Float32Array(16 * capacity),
    colors: new Float32Array(3 * capacity),
  }));
  // Copying two floats at a time halves the loads and stores. No two finite floats make a NaN.
  const pairs = new Float64Array(m.buffer);
  const packedPairs = buffers.map(({ matrices }) => new Float64Array(matrices.buffer));

  function compose(ids: Ids): void {
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      const at = id << 4;
      const x = qx[id];
      const y = qy[id];
      const z = qz[id];
      const w = qw[id];
      const sx = 2 * scaleX[id];
      const sy = 2 * scaleY[id];
      const sz = 2 * scaleZ[id];
      m[at] = (0.5 - y * y - z * z) * sx;
      m[at + 1] = (x * y + w * z) * sx;
      m[at + 2] = (x * z - w * y) * sx;
      m[at + 4] = (x * y - w * z) * sy;
      m[at + 5] = (0.5 - x * x - z * z) * sy;
      m[at + 6] = (y * z + w * x) * sy;
      m[at + 8] = (x * z + w * y) * sz;
      m[at + 9] = (y * z - w * x) * sz;
      m[at + 10] = (0.5 - x * x - y * y) * sz;
      m[at + 12] = atX[id];
      m[at + 13] = atY[id];
      m[at + 14] = atZ[id];
    }
  }

  function attach(ids: Ids): void {
    for (let i = 0; i < ids.length; i++) {
      const first = ids[i] << 4;
      const above = hull[ids[i]] << 4;
      for (let at = first; at < first + 16; at += 4) {
        const x = m[at];
        const y = m[at + 1];
        const z = m[at + 2];
        const w = m[at + 3];
        m[at] = m[above] * x + m[above + 4] * y + m[above + 8] * z + m[above + 12] * w;
        m[at + 1] = m[above + 1] * x + m[above + 5] * y + m[above + 9] * z + m[above + 13] * w;
        m[at + 2] = m[above + 2] * x + m[above + 6] * y + m[above + 10] * z + m[above + 14] * w;
      }
    }
  }

  function cullAndPack(ids: Ids, model: number): Instances {
    const { matrices, colors } = buffers[model];
    const out = packedPairs[model];
    const limit = -RADII[model];
    let count = 0;
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      const x = m[(id << 4) + 12];
      const y = m[(id << 4) + 13];
      const z = m[(id << 4) + 14];
      if (
        PLANES[0] * x + PLANES[1] * y + PLANES[2] * z + PLANES[3] < limit ||
        PLANES[4] * x + PLANES[5] * y + PLANES[6] * z + PLANES[7] < limit ||
        PLANES[8] * x + PLANES[9] * y + PLANES[10] * z + PLANES[11] < limit ||
        PLANES[12] * x + PLANES[13] * y + PLANES[14] * z + PLANES[15] < limit ||
        PLANES[16] * x + PLANES[17] * y + PLANES[18] * z + PLANES[19] < limit ||
        PLANES[20] * x + PLANES[21] * y + PLANES[22] * z + PLANES[23] < limit
      ) {
        continue;
      }
      const from = id << 3;
      const to = count << 3;
      out[to] = pairs[from];
      out[to + 1] = pairs[from + 1];
      out[to + 2] = pairs[from + 2];
      out[to + 3] = pairs[from + 3];
      out[to + 4] = pairs[from + 4];
      out[to + 5] = pairs[from + 5];
      out[to + 6] = pairs[from + 6];
      out[to + 7] = pairs[from + 7];
      colors[count * 3] = red[id];
      colors[count * 3 + 1] = green[id];
      colors[count * 3 + 2] = blue[id];
      count++;
    }
    return { matrices: matrices.subarray(0, 16 * count), colors: colors.subarray(0, 3 * count) };
  }

  return { compose, attach, cullAndPack };
}
