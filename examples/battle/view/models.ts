// The models, made of tapered boxes. Each faces +z and stands on its origin. They have few triangles, since a frame
// may draw 60,000 of them twice.
import {
  BoxGeometry,
  BufferAttribute,
  Color,
  ConeGeometry,
  MeshLambertMaterial,
  type BufferGeometry,
} from 'three';
import { mergeGeometries, mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';

type Triple = [number, number, number];

/** A number is a shade of the team's colour, and a `Color` is the same on both teams. */
type Coat = number | Color;

const STEEL = new Color(0x9aa0a6);
const RUBBER = new Color(0x34343a);
const SKIN = new Color(0xe6c4a0);

function coated(geometry: BufferGeometry, coat: Coat): BufferGeometry {
  const rgb = typeof coat === 'number' ? [coat, coat, coat] : coat.toArray();
  const { count } = geometry.getAttribute('position');
  const colors = Float32Array.from({ length: 3 * count }, (_, i) => rgb[i % 3]);
  const painted = new Float32Array(count).fill(Number(typeof coat === 'number'));
  return geometry
    .setAttribute('color', new BufferAttribute(colors, 3))
    .setAttribute('painted', new BufferAttribute(painted, 1));
}

/** A box with no underside, which stands on `at`. Its top is `taper` times as wide and as long as its base. */
function box([width, height, length]: Triple, at: Triple, coat: Coat, taper = 1): BufferGeometry {
  const geometry = new BoxGeometry(width, height, length);
  const position = geometry.getAttribute('position');
  for (let i = 0; i < position.count; i++)
    if (position.getY(i) > 0)
      position.setXYZ(i, position.getX(i) * taper, height / 2, position.getZ(i) * taper);
  geometry.setIndex([...geometry.index!.array].filter((_, i) => Math.floor(i / 6) !== 3));
  return coated(geometry.translate(at[0], at[1] + height / 2, at[2]), coat);
}

/** Flat shading needs no normals, so faces can share their corners. That spares two thirds of the vertex work. */
function model(...parts: BufferGeometry[]): BufferGeometry {
  return mergeVertices(mergeGeometries(parts).deleteAttribute('normal').deleteAttribute('uv'));
}

const tracks = (length: number) => [-1, 1].map((side) => box([0.6, 0.7, length], [side, 0, 0], RUBBER, 1.1));

export const MODELS = {
  soldier: model(
    box([0.5, 1.35, 0.3], [0, 0, 0], 0.55, 1.7),
    box([0.3, 0.25, 0.3], [0, 1.35, 0.05], SKIN),
    box([0.52, 0.26, 0.54], [0, 1.58, 0.03], 1.1, 0.6),
    box([0.12, 0.14, 1.2], [0.3, 1.05, 0.55], RUBBER),
  ),
  tankHull: model(...tracks(3.3), box([2.3, 0.65, 3.5], [0, 0.45, 0], 0.65, 0.82)),
  tankTurret: model(box([1.6, 0.65, 1.9], [0, 0, -0.1], 1.1, 0.7), box([0.2, 0.2, 2], [0, 0.2, 1.6], STEEL)),
  carriage: model(...tracks(3), box([1.6, 0.6, 3.6], [0, 0.4, 0], 0.55, 0.9)),
  howitzer: model(
    box([1.9, 1.1, 1.6], [0, 0, -0.2], 1.1, 0.7),
    box([0.26, 0.26, 3.2], [0, 0, 1.6], STEEL).rotateX(-0.75).translate(0, 0.4, 0.1),
  ),
  wreck: model(
    ...tracks(3.3),
    box([2.3, 0.6, 3.5], [0, 0.4, 0], new Color(0x38322f), 0.82),
    box([1.5, 0.6, 1.8], [0.3, 0.9, 0.2], RUBBER, 0.7).rotateY(0.6).rotateZ(0.15),
  ),
  tree: model(coated(new ConeGeometry(0.3, 1, 5, 1, true).translate(0, 0.45, 0), new Color(0x3a6046))),
};

/** A shot is a spike with its point behind. */
const streak = (width: number, length: number) =>
  new ConeGeometry(width, length, 3).rotateX(-Math.PI / 2).translate(0, 0, -length / 2);

export const SHOTS = { bullet: streak(0.09, 3), shell: streak(0.22, 3.2) };

/** Draws the models. three.js would multiply all of a model by its instance's colour, so this one picks the parts. */
export const coatMaterial = new MeshLambertMaterial({ flatShading: true, vertexColors: true });
coatMaterial.onBeforeCompile = (shader) => {
  shader.vertexShader = `attribute float painted;\n${shader.vertexShader}`.replace(
    '#include <color_vertex>',
    '#include <color_vertex>\nvColor.rgb = mix(color.rgb, vColor.rgb, painted);',
  );
};
