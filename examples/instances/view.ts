import { getStore, type World } from 'parvi';
import * as THREE from 'three';
import { ThreeCanvas } from '../shared/render/three-canvas.js';
import { Instance } from './systems.js';

// A spike that points along z. Its faces share their corners, which spares two thirds of the vertex work.
const CORNERS = [
  [0, 0, 1],
  [0.9, 0, -0.6],
  [-0.45, 0.8, -0.6],
  [-0.45, -0.8, -0.6],
];
const FACES = [
  [0, 1, 2],
  [0, 2, 3],
  [0, 3, 1],
  [3, 2, 1],
];

/** Draws the `Instance` columns with three.js, which uploads them from where they are. */
export class View {
  readonly surface: ThreeCanvas;
  readonly #scene = new THREE.Scene();
  readonly #geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.Float32BufferAttribute(CORNERS.flat(), 3))
    .setIndex(FACES.flat());
  readonly #material = new THREE.MeshLambertMaterial({ flatShading: true });
  #mesh: THREE.InstancedMesh | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.surface = new ThreeCanvas(canvas);
    const sun = new THREE.DirectionalLight(0xfff1dc, 3.2);
    sun.position.set(-2, 4, 3);
    this.#scene.add(sun, new THREE.HemisphereLight(0xb8c8ff, 0x60508a, 2));
  }

  /** Call after spawning: growth replaces the columns, and three.js cannot resize an attribute. */
  attach(world: World, count: number): void {
    this.#mesh?.removeFromParent().dispose();
    const { matrix, colour } = getStore(world, Instance);
    // Id 0 is the world's own entity, and the ids that follow have no gaps.
    const attributeOf = (column: Float32Array, width: number) =>
      new THREE.InstancedBufferAttribute(column.subarray(width, (count + 1) * width), width);

    const mesh = new THREE.InstancedMesh(this.#geometry, this.#material, 0);
    mesh.instanceMatrix = attributeOf(matrix, 16).setUsage(THREE.DynamicDrawUsage);
    mesh.instanceColor = attributeOf(colour, 3);
    // three.js would cull and sort by bounds that it reads from every matrix, once.
    mesh.boundingSphere = new THREE.Sphere(new THREE.Vector3(), Infinity);
    mesh.frustumCulled = false;
    this.#scene.add((this.#mesh = mesh));
  }

  /** Uploads every matrix, and draws the first `count`. */
  draw(count: number, viewProjection: number[]): void {
    this.#mesh!.count = count;
    this.#mesh!.instanceMatrix.needsUpdate = true;
    this.surface.render(this.#scene, viewProjection);
  }
}
