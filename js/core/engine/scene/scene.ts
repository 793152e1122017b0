import { wasmBinary } from '../../../../wasm-build/generated/scene.js';
import { outOfMemory } from '../../util/errors.js';
import { Allocation, type AllocationScope } from '../allocation.js';
import { FRUSTUM_PLANES, MAX_FRUSTA, SORT_SPARE_WORDS, type ElementType } from '../constants.js';
import { viewAt } from '../module.js';
import { lazyPart } from '../parts.js';
import type { EngineWorld } from '../world.js';

const sceneCalls = /* @__PURE__ */ lazyPart('scene', wasmBinary);

/** The matrices of one world along one relation. cpp/scene/transforms.hpp has the contracts. */
export class EngineTransforms {
  readonly #address: number;
  readonly allocation: Allocation;

  constructor(
    world: EngineWorld,
    transform: number,
    matrix: number,
    relation: number,
    scope: AllocationScope,
  ) {
    const calls = sceneCalls();
    this.#address = calls.scene_create_transforms(world.address, transform, matrix, relation);
    if (this.#address === 0) throw outOfMemory('updating transforms');
    this.allocation = new Allocation(calls.scene_delete_transforms.bind(undefined, this.#address), scope);
  }

  listWithoutMatrix(): number {
    return sceneCalls().scene_list_without_matrix(this.#address);
  }

  /** Returns an id on a cycle if there is one, or else NO_ID. */
  update(threads: number): number {
    const result = sceneCalls().scene_update_transforms(this.#address, threads);
    if (result < 0) throw outOfMemory('updating transforms');
    return result - 1;
  }
}

/** Floats in engine memory that rows are packed into. They start as zeros. */
export class PackedFloats {
  readonly floats: Float32Array;
  readonly allocation: Allocation;

  constructor(length: number) {
    const calls = sceneCalls();
    const block = length < 2 ** 29 ? calls.scene_create_buffer(length) : 0;
    if (block === 0) throw outOfMemory('making room for packed rows');
    this.allocation = new Allocation(calls.scene_delete_buffer.bind(undefined, block));
    this.floats = this.allocation.view(Float32Array, calls.scene_buffer_data(block), length);
  }
}

let view: Float32Array | undefined;

/** Where the next cull or sort reads its arguments: a sphere's centre and radius, and four floats for each plane. */
export function cullArguments(): Float32Array {
  return (view ??= viewAt(Float32Array, sceneCalls().scene_view(), 4 + 4 * FRUSTUM_PLANES * MAX_FRUSTA));
}

// The functions below work on the first `count` listed ids. `matrix` is a component that they all have.

/** Leaves the visible ids listed, and returns their number. */
export function cullListed(
  world: EngineWorld,
  matrix: number,
  count: number,
  frusta: number,
  threads: number,
): number {
  return sceneCalls().scene_cull(world.address, matrix, count, frusta, threads);
}

/** Puts first those that are furthest along a direction. */
export function sortListed(
  world: EngineWorld,
  matrix: number,
  count: number,
  forward: ArrayLike<number>,
): void {
  world.list(count * (1 + SORT_SPARE_WORDS));
  sceneCalls().scene_sort(world.address, matrix, count, forward[0], forward[1], forward[2]);
}

/** The column has `width` floats in a row. `out` is the floats of a `PackedFloats`. */
export function packRows(
  world: EngineWorld,
  component: number,
  column: number,
  width: number,
  count: number,
  out: Float32Array,
  threads: number,
): void {
  sceneCalls().scene_pack_rows(world.address, component, column, width, count, out.byteOffset, threads);
}

/** One field of a component, and its place in a row of packed floats. */
export interface PackedField {
  readonly column: number;
  readonly type: ElementType;
  /** The floats that an entity without the component gets. There is one for each element of the field. */
  readonly fallback: readonly number[];
  readonly offset: number;
}

/** `out` is the floats of a `PackedFloats`, with `stride` of them for each id. */
export function packField(
  world: EngineWorld,
  component: number,
  { column, type, fallback, offset }: PackedField,
  count: number,
  out: Float32Array,
  stride: number,
  threads: number,
): void {
  const [x, y = 0, z = 0, w = 0] = fallback;
  const address = out.byteOffset + offset * Float32Array.BYTES_PER_ELEMENT;
  sceneCalls().scene_pack_field(
    world.address,
    component,
    column,
    type,
    fallback.length,
    x,
    y,
    z,
    w,
    count,
    address,
    stride,
    threads,
  );
}
