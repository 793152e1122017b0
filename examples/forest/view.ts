import { getStore, query, type World } from 'parvi';
import * as THREE from 'three';
import { ThreeCanvas } from '../shared/render/three-canvas.js';
import { Palette, Pose, Shape, type Solid } from './components.js';
import { islandGeometry, RADIUS } from './island.js';

const GEOMETRIES: Record<Solid, THREE.BufferGeometry> = {
  pole: new THREE.CylinderGeometry(0.6, 1, 1, 5, 1, true).translate(0, 0.5, 0),
  cone: new THREE.ConeGeometry(1, 1, 7).translate(0, 0.5, 0),
  ball: new THREE.IcosahedronGeometry(1),
};

/** All parts with one solid are one draw call. `roots` has the tree of each instance. */
interface Batch {
  mesh: THREE.InstancedMesh;
  roots: number[];
}

/** Draws the island and whatever has a `Shape`, with three.js. */
export class View extends ThreeCanvas {
  readonly #scene = new THREE.Scene();
  readonly #island = new THREE.Mesh(islandGeometry(), new THREE.MeshLambertMaterial({ vertexColors: true }));
  readonly #material = new THREE.MeshLambertMaterial({ flatShading: true });
  readonly #batches = new Map<Solid, Batch>();

  constructor(canvas: HTMLCanvasElement) {
    super(canvas);
    this.renderer.shadowMap.enabled = true;
    if (this.isSoftware) this.renderer.shadowMap.type = THREE.BasicShadowMap;

    const sun = new THREE.DirectionalLight(0xffd9a8, 3);
    sun.position.set(-20, 15, 12);
    sun.castShadow = this.#island.receiveShadow = true;
    const reach = RADIUS + 1;
    Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 50 });
    sun.shadow.mapSize.setScalar(this.isSoftware ? 1024 : 2048);
    this.#scene.add(this.#island, sun, new THREE.HemisphereLight(0x9db4ff, 0x4a3550, 1.5));
    this.#island.frustumCulled = false;
  }

  draw(world: World, viewProjection: number[]): void {
    this.#fillBatches(world);
    this.render(this.#scene, viewProjection);
  }

  /** What the last frame showed at a point in clip space: a tree's root, or a point on the ground. */
  pick(x: number, y: number): number | THREE.Vector3 | undefined {
    const inverse = this.camera.projectionMatrix.clone().invert();
    const [near, far] = [-1, 1].map((z) => new THREE.Vector3(x, y, z).applyMatrix4(inverse));
    const batches = [...this.#batches.values()];
    for (const { mesh } of batches) mesh.computeBoundingSphere();
    const hit = new THREE.Raycaster(near, far.sub(near).normalize()).intersectObject(this.#scene).at(0);
    return batches.find(({ mesh }) => mesh === hit?.object)?.roots[hit!.instanceId!] ?? hit?.point;
  }

  #fillBatches(world: World): void {
    const [shapes, poses, palette] = [
      getStore(world, Shape),
      getStore(world, Pose),
      getStore(world, Palette),
    ];
    const [placed, stretch, colour] = [new THREE.Matrix4(), new THREE.Vector3(), new THREE.Color()];
    const parts = query(world, [Shape, Pose]);
    for (const solid of Object.keys(GEOMETRIES) as Solid[]) this.#emptyBatch(solid, parts.length);

    for (const eid of parts) {
      const { solid, size, coat, tint } = shapes.get(eid)!;
      const { matrix, root } = poses.get(eid)!;
      const { mesh, roots } = this.#batches.get(solid)!;
      mesh.setMatrixAt(mesh.count, placed.copy(matrix).scale(stretch.fromArray(size)));
      mesh.setColorAt(mesh.count, colour.setHex(palette[coat][root]).multiply(tint));
      roots[mesh.count++] = root;
    }
  }

  #emptyBatch(solid: Solid, room: number): void {
    let mesh = this.#batches.get(solid)?.mesh;
    if (mesh === undefined || mesh.instanceMatrix.count < room) {
      mesh?.removeFromParent().dispose();
      mesh = new THREE.InstancedMesh(GEOMETRIES[solid], this.#material, 2 * room + 1);
      mesh.setColorAt(0, new THREE.Color());
      Object.assign(mesh, { castShadow: true, frustumCulled: false });
      this.#scene.add(mesh);
      this.#batches.set(solid, { mesh, roots: [] });
    }
    mesh.count = 0;
    mesh.instanceMatrix.needsUpdate = mesh.instanceColor!.needsUpdate = true;
  }
}
