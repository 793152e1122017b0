import {
  Box3,
  Mesh,
  Object3D,
  Sphere,
  type BufferGeometry,
  type Frustum,
  type Intersection,
  type Material,
  type Matrix4,
  type Raycaster,
} from 'three';
import { packField, packRows } from '../../core/engine/scene/scene.js';
import { stateOf, threadsFor } from '../../core/extension.js';
import { checkOptions, invalid } from '../../core/util/checks.js';
import { describe, failure } from '../../core/util/errors.js';
import { isPlainObject } from '../../core/util/built-ins.js';
import { warnOfExtraArguments } from '../../core/util/warn.js';
import { getEntity, getStore, type AnyComponent, type Entity, type Query, type World } from '../../index.js';
import { CullVolume, Selection } from '../scene/selection.js';
import { WorldTransform } from '../scene/traits.js';
import { attributeSource, type AttributeSource, type InstanceField } from './instance-fields.js';
import type { Pass } from './pass.js';
import { PerCameraMesh } from './per-camera-mesh.js';
import { setFromFrusta, setFromRay } from './volumes.js';

/** The options of {@link createInstances}. An entity that lacks one of their traits gets the fields' defaults. */
export interface InstancesOptions {
  /** Red, green and blue in linear light, which multiply the material's colour. */
  color?: InstanceField;
  /** Attributes for shaders of your own, by the names that they have there. */
  attributes?: Readonly<Record<string, InstanceField>>;
  /** The most threads to use, this one included: 1 to 256. By default it suits the device. */
  threads?: number;
}

/** A three.js object that draws its geometry once for each entity of a query. */
export interface Instances extends Mesh {
  /**
   * The entity that a ray has hit, from one of a `Raycaster`'s intersections or an event of react-three-fiber.
   * It is undefined for no hit, for a hit on another object, and once the entity is dead.
   */
  entityOf(hit: { readonly object: object } | undefined): Entity | undefined;
  /** Frees its buffers, and leaves the geometry and the material, which are yours. Drawing it again makes new ones. */
  dispose(): void;
}

/** The entity is a property of the hit, since react-three-fiber copies those to its events. */
type Hit = Intersection & { entity?: Entity };

class InstancesMesh extends PerCameraMesh implements Instances {
  readonly #selection: Selection;
  readonly #sources: ReadonlyMap<string, AttributeSource>;
  readonly #threads: number | undefined;
  readonly #volume = new CullVolume();

  constructor(
    selection: Selection,
    geometry: BufferGeometry,
    material: Material | Material[],
    sources: ReadonlyMap<string, AttributeSource>,
    threads: number | undefined,
  ) {
    const widths = Array.from(sources, ([name, { width }]) => [name, width] as const);
    super(geometry, material, new Map([['instanceMatrix', 16], ...widths]));
    this.#selection = selection;
    this.#sources = sources;
    this.#threads = threads;
  }

  protected override fill(pass: Pass, frusta: readonly Frustum[]): void {
    const { world } = this.#selection;
    const { engine } = world;
    if (engine === undefined) return pass.resize(0);
    // The first use of a store overwrites the world's list.
    for (const { definition } of this.#sources.values()) world.storeOf(definition);

    const threads = threadsFor(this.#threads);
    const { material } = this;
    const blends = Array.isArray(material) ? material.some((one) => one?.transparent) : material.transparent;
    setFromFrusta(this.#volume, this.#bounds(), frusta, this.matrixWorld, this.culls);
    const count = this.#selection.list(this.#volume, blends, threads);
    pass.resize(count);
    const floatsOf = (name: string) => pass.attributes[name].array as Float32Array;
    packRows(engine, this.#selection.matrixComponent, 0, 16, count, floatsOf('instanceMatrix'), threads);
    for (const [name, { definition, fields, width }] of this.#sources) {
      const { index } = world.storeOf(definition);
      for (const field of fields) packField(engine, index, field, count, floatsOf(name), width, threads);
    }
  }

  /** Tests the entities where they are now, in view or not. A hit's `instanceId` is the entity's id. */
  override raycast(raycaster: Raycaster, hits: Hit[]): void {
    setFromRay(this.#volume, this.#bounds(), raycaster, this.matrixWorld);
    const one = new Mesh(this.source, this.material);
    one.morphTargetInfluences = this.morphTargetInfluences;
    this.#forEachInVolume(one.matrixWorld, (id) => {
      const first = hits.length;
      one.matrixWorld.premultiply(this.matrixWorld);
      one.raycast(raycaster, hits);
      for (let i = first; i < hits.length; i++) {
        const entity = getEntity(this.#selection.world.facade, id);
        Object.assign(hits[i], { object: this, instanceId: id, entity });
      }
    });
  }

  entityOf(hit: { readonly object: object } | undefined): Entity | undefined {
    if (hit === undefined) return undefined;
    if (typeof hit?.object !== 'object') {
      throw failure(
        `entityOf was given ${describe(hit)}. Pass one intersection, such as raycaster.intersectObject(instances)[0].`,
        TypeError,
      );
    }
    const { entity } = hit as Hit;
    return hit.object === this && entity?.isAlive() ? entity : undefined;
  }

  override computeBoundingBox(): void {
    if (this.source.boundingBox === null) this.source.computeBoundingBox();
    const all = (this.boundingBox ??= new Box3()).makeEmpty();
    const one = new Box3();
    const matrix = this.matrix.clone();
    this.#volume.planeCount = 0;
    this.#forEachInVolume(matrix, () => all.union(one.copy(this.source.boundingBox!).applyMatrix4(matrix)));
  }

  override computeBoundingSphere(): void {
    this.computeBoundingBox();
    this.boundingBox!.getBoundingSphere((this.boundingSphere ??= new Sphere()));
  }

  override clone(recursive?: boolean): this {
    const twin = new InstancesMesh(this.#selection, this.source, this.material, this.#sources, this.#threads);
    Object3D.prototype.copy.call(twin, this, recursive);
    twin.frustumCulled = this.culls;
    return twin as this;
  }

  #bounds(): Sphere {
    if (this.source.boundingSphere === null) this.source.computeBoundingSphere();
    return this.source.boundingSphere!;
  }

  /** Visits each id with its matrix in `matrix`. */
  #forEachInVolume(matrix: Matrix4, visit: (id: number) => void): void {
    const { world } = this.#selection;
    const count = this.#selection.list(this.#volume, false, threadsFor(this.#threads));
    if (count === 0) return;
    const ids = world.running().copyList(count);
    const matrices = getStore(world.facade, WorldTransform).matrix;
    for (const id of ids) {
      matrix.fromArray(matrices, 16 * id);
      visit(id);
    }
  }
}

function checkedSources({ color, attributes = {} }: InstancesOptions, geometry: BufferGeometry) {
  const sources = new Map<string, AttributeSource>();
  if (color !== undefined) sources.set('instanceColor', attributeSource('option "color"', color, 3, 3));
  if (!isPlainObject(attributes))
    throw invalid('attributes', "an object such as { glow: [Lamp, 'power'] }", attributes);
  for (const [name, given] of Object.entries(attributes)) {
    const label = `attribute ${describe(name)}`;
    const isTaken = /^instance(Matrix|Color)$/.test(name) || name in geometry.attributes;
    if (isTaken || !/^[a-z_]\w*$/i.test(name)) {
      const cause = isTaken ? 'is one that three.js or the geometry has' : 'is no name that a shader can use';
      throw failure(`${label} of createInstances ${cause}. Choose another name.`, TypeError);
    }
    sources.set(name, attributeSource(label, given, 1, 4));
  }
  return sources;
}

/**
 * Makes a three.js object that draws a geometry at the `WorldTransform` of each entity that matches a query, in one
 * draw call. For each camera, shadows included, it culls and packs the entities as they are then, and sorts them if
 * the material is transparent. It works with `WebGLRenderer` and `WebGPURenderer`.
 *
 * @example
 * const tanks = createInstances(world, [Tank], geometry, material, { color: [Paint, 'rgb'] });
 * scene.add(tanks);
 * const clicked = tanks.entityOf(raycaster.intersectObject(tanks)[0]);
 */
export function createInstances(
  world: World,
  terms: readonly AnyComponent[] | Query,
  geometry: BufferGeometry,
  material: Material | Material[],
  options: InstancesOptions = {},
): Instances {
  warnOfExtraArguments('createInstances', arguments.length, 5, 'Put the options in one object.');
  const selection = new Selection(stateOf(world, 'createInstances'), terms, 'createInstances');
  if (geometry?.isBufferGeometry !== true)
    throw invalid('the geometry of createInstances', 'a BufferGeometry', geometry);
  if (![material].flat().every((one) => one?.isMaterial === true))
    throw invalid('the material of createInstances', 'a Material, or an array of them', material);
  checkOptions('createInstances', options, ['color', 'attributes', 'threads']);
  const { threads } = options;
  if (threads !== undefined) threadsFor(threads);
  return new InstancesMesh(selection, geometry, material, checkedSources(options, geometry), threads);
}
