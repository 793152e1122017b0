import { BufferGeometry, Color, Float32BufferAttribute, MathUtils, Vector3 } from 'three';

export const RADIUS = 12;
const POND = { x: 2.5, z: 4, radius: 3.4 };
const WATER_LEVEL = -0.25;
const RINGS = 14;
const SPOKES = 56;

/** A number from 0 to 1 that depends on `n` alone, so that the island is the same on every visit. */
export const noise = (n: number): number => MathUtils.euclideanModulo(Math.sin(n * 127.1) * 43758.5453, 1);

export function heightAt(x: number, z: number): number {
  const hills =
    0.45 +
    0.25 * Math.sin(x * 0.5) * Math.cos(z * 0.45) +
    2.2 * Math.exp(-((x + 3) ** 2 + (z + 5) ** 2) / 26);
  const dryness = MathUtils.smoothstep(Math.hypot((x - POND.x) * 0.8, z - POND.z), 1.2, POND.radius + 1);
  return Math.max(WATER_LEVEL, MathUtils.lerp(-0.9, hills, dryness));
}

export function isFertile(x: number, z: number): boolean {
  return Math.hypot(x, z) < RADIUS - 0.4 && heightAt(x, z) > WATER_LEVEL + 0.3;
}

/** Rings beyond the rim make up the rock underneath. */
function corner(ring: number, spoke: number): Vector3 {
  const jitter = noise(ring * SPOKES + (spoke % SPOKES)) - 0.5;
  const angle = ((spoke + ring / 2 + jitter * 0.5) / SPOKES) * 2 * Math.PI;
  const below = ring - RINGS;
  const reach = RADIUS * (below > 0 ? [1, 0.93, 0.7, 0][below - 1] * (1 + jitter * 0.05) : ring / RINGS);
  const [x, z] = [reach * Math.cos(angle), reach * Math.sin(angle)];
  return new Vector3(
    x,
    below > 0 ? [-0.5, -2.4, -5, -8][below - 1] + jitter * below * 0.35 : heightAt(x, z),
    z,
  );
}

function colourOf(ring: number, top: number): number {
  if (ring >= RINGS) return ring === RINGS ? 0x6d4c35 : 0x6a6070;
  return top <= WATER_LEVEL ? 0x3f9fc8 : top < WATER_LEVEL + 0.35 ? 0xc9b47a : 0x5f8f42;
}

/** A disc of coloured triangles. */
export function islandGeometry(): BufferGeometry {
  const points: Vector3[] = [];
  const colours: number[] = [];
  for (let ring = 0; ring < RINGS + 4; ring++) {
    for (let spoke = 0; spoke < SPOKES; spoke++) {
      const [inner, nextInner] = [corner(ring, spoke), corner(ring, spoke + 1)];
      const [outer, nextOuter] = [corner(ring + 1, spoke), corner(ring + 1, spoke + 1)];
      for (const face of [
        [inner, nextInner, outer],
        [nextInner, nextOuter, outer],
      ]) {
        const colour = new Color(colourOf(ring, Math.max(...face.map(({ y }) => y))));
        colour.multiplyScalar(1 + 0.16 * (noise(points.length) - 0.5) * Math.min(1, ring / 6));
        points.push(...face);
        colours.push(...face.flatMap(() => colour.toArray()));
      }
    }
  }
  const geometry = new BufferGeometry().setFromPoints(points);
  geometry.setAttribute('color', new Float32BufferAttribute(colours, 3)).computeVertexNormals();
  return geometry;
}
