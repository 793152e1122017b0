// The height map as a mesh, with a ring of mountains around it, and the trees that stand where no army goes.
import { createWorld, type World } from 'parvi';
import { Transform, updateTransforms } from 'parvi/scene';
import { BufferAttribute, BufferGeometry, Color, MathUtils, MeshLambertMaterial } from 'three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';
import { scorchMap } from '../scorch.js';
import { heightAt, MAP } from '../sim/terrain.js';

const { smoothstep } = MathUtils;
const perlin = new ImprovedNoise();
/** Between about -1 and 1, in patches of about `size` metres. */
const noise = (x: number, z: number, size: number) => perlin.noise(x / size, z / size, size + 0.37);

/** Beyond the map, each line of the grid is this much further from the one before. */
const [OUTER_LINES, OUTER_GROWTH] = [22, 1.15];

const [MEADOW, STRAW, EARTH, ROCK, SNOW] = [0x58794a, 0x96975e, 0x84765a, 0x6c6d70, 0xe8e6ee].map(
  (hex) => new Color(hex),
);

function elevation(x: number, z: number): number {
  const beyond = Math.max(Math.abs(x), Math.abs(z)) - MAP.half;
  if (beyond <= 0) return heightAt(x, z);
  const ridges = 150 * (1 - 2 * Math.abs(noise(x, z, 420))) + 50 * noise(x, z, 130);
  return heightAt(x, z) + smoothstep(beyond, 0, 420) * Math.max(ridges, 10);
}

function colorAt(x: number, y: number, z: number): Color {
  const ragged = y + 6 * noise(x, z, 17);
  return MEADOW.clone()
    .lerp(STRAW, smoothstep((y - 7) / 12 + noise(x, z, 90) + 0.5 * noise(x, z, 23), -0.6, 0.9))
    .lerp(EARTH, 0.7 * smoothstep(noise(x, z, 41), 0.2, 0.6))
    .lerp(ROCK, smoothstep(ragged, 22, 36))
    .lerp(SNOW, smoothstep(ragged, 105, 135))
    .multiplyScalar(1 + 0.3 * noise(x, z, 6.1));
}

/** The ground, with a line of its grid for every `stride` of the height map. */
export function landGeometry(stride: number): BufferGeometry {
  const cell = MAP.cell * stride;
  const lines = Array.from({ length: (MAP.corners - 1) / stride + 1 }, (_, i) => i * cell - MAP.half);
  for (let i = 0; i < OUTER_LINES; i++) {
    const next = lines.at(-1)! + 2 * MAP.cell * OUTER_GROWTH ** i;
    lines.unshift(-next);
    lines.push(next);
  }

  const side = lines.length;
  const [positions, colors, uvs] = [3, 3, 2].map(
    (width) => new BufferAttribute(new Float32Array(width * side * side), width),
  );
  const indices: number[] = [];
  lines.forEach((z, row) =>
    lines.forEach((x, column) => {
      const [at, y] = [row * side + column, elevation(x, z)];
      positions.setXYZ(at, x, y, z);
      colorAt(x, y, z).toArray(colors.array, 3 * at);
      uvs.setXY(at, 0.5 + x / (2 * MAP.half), 0.5 + z / (2 * MAP.half));
      if (row > 0 && column > 0) indices.push(at, at - side, at - 1, at - 1, at - side, at - side - 1);
    }),
  );
  const geometry = new BufferGeometry().setIndex(indices);
  return geometry.setAttribute('position', positions).setAttribute('color', colors).setAttribute('uv', uvs);
}

/** Its map is not a picture of the ground, but says how much of each place is soot. */
export const landMaterial = new MeshLambertMaterial({
  vertexColors: true,
  flatShading: true,
  map: scorchMap,
});
landMaterial.onBeforeCompile = (shader) => {
  shader.fragmentShader = shader.fragmentShader
    .replace('#include <map_fragment>', '')
    .replace(
      '#include <color_fragment>',
      'diffuseColor.rgb = mix(vColor.rgb, vec3(0.03, 0.022, 0.018), texture2D(map, vMapUv).r);',
    );
};

/** A world of trees, so that the engine culls them as it does the armies. */
export function plantWoods(): World {
  const woods = createWorld();
  const reach = MAP.half + 160;
  for (let i = 0; i < 60_000; i++) {
    const [x, z] = [0, 1].map(() => reach * (2 * MathUtils.seededRandom() - 1));
    const y = elevation(x, z);
    if (y < 17.5 || y > 36 + 20 * noise(x, z, 60) || noise(x, z, 35) < -0.1) continue;
    const size = 6 + 5 * noise(x, z, 1.3);
    woods.spawn(Transform({ position: [x, y, z], scale: [size, size, size] }));
  }
  updateTransforms(woods);
  return woods;
}
