import { PackedFloats, packRows } from '../../core/engine/scene/scene.js';
import { columnOwners, threadsFor } from '../../core/extension.js';
import { checkOptions, checkWhole } from '../../core/util/checks.js';
import { describe, failure } from '../../core/util/errors.js';
import { warnOfExtraArguments } from '../../core/util/warn.js';
import { typedArrayName } from './typed-array-name.js';

/** Rows go through the engine this many bytes at a time, so that they stay in the cache. */
const BATCH_BYTES = 1 << 16;

/** The options of {@link pack}. */
export interface PackOptions {
  /** The most threads to use with an array from {@link createPackBuffer}, this one included: 1 to 256. */
  threads?: number;
}

const OPTIONS = ['threads'];

const packBuffers = /* @__PURE__ */ new WeakSet<object>();

/**
 * Makes an array of zeros in the engine's memory. {@link pack} fills it in place and on several threads, where any
 * other array needs a second copy. Pass `pack` the array itself, and not a subarray. Make it once and reuse it:
 * only the garbage collector frees it.
 *
 * @example
 * const matrices = createPackBuffer(16 * 50_000);
 * gl.bufferSubData(gl.ARRAY_BUFFER, 0, pack(getStore(world, WorldTransform).matrix, ids, matrices));
 */
export function createPackBuffer(length: number): Float32Array {
  warnOfExtraArguments('createPackBuffer', arguments.length, 1);
  const { floats } = new PackedFloats(checkWhole('the length of a pack buffer', length, 1, 2 ** 29 - 1));
  packBuffers.add(floats);
  return floats;
}

function checkedIds(ids: unknown): Uint32Array {
  if (typedArrayName(ids) === 'Uint32Array') return ids as Uint32Array;
  if (Array.isArray(ids) && ids.every((id) => typeof id === 'number' && id >>> 0 === id))
    return Uint32Array.from(ids as number[]);
  throw failure(
    `pack was given ${describe(ids)} as its ids. Pass a Uint32Array, as cull and query return, or an array of ids.`,
    TypeError,
  );
}

/**
 * Copies the rows of `ids` from a column to the start of `out`, side by side, and returns the part of `out` that
 * it has filled. `out` is the same kind of array as the column. Every id must have the column's trait.
 *
 * @example
 * const packed = pack(getStore(world, WorldTransform).matrix, ids, matrices);
 * gl.bufferSubData(gl.ARRAY_BUFFER, 0, packed);
 */
export function pack<Out extends ArrayBufferView>(
  column: ArrayBufferView,
  ids: Uint32Array | readonly number[],
  out: Out,
  options: PackOptions = {},
): Out {
  warnOfExtraArguments('pack', arguments.length, 4, 'Put the options in one object.');
  checkOptions('pack', options, OPTIONS);
  const threads = threadsFor(options.threads);
  const owner = ArrayBuffer.isView(column) ? columnOwners.get(column) : undefined;
  if (owner === undefined) {
    throw failure(
      `pack was given ${ArrayBuffer.isView(column) ? 'a view that is no column' : describe(column)} as its column. ` +
        'Pass a whole column of a buffer trait, such as getStore(world, WorldTransform).matrix.',
      TypeError,
    );
  }
  const { field, store } = owner;
  const { world, definition } = store;
  const { name, BYTES_PER_ELEMENT } = field.Column!;
  const wanted = checkedIds(ids);
  if (typedArrayName(out) !== name) {
    throw failure(
      `pack was given ${typedArrayName(out) ?? describe(out)} to fill from column ${describe(field.name)}. ` +
        `Pass a ${name}.`,
      TypeError,
    );
  }
  const target = out as unknown as Float32Array;
  const length = wanted.length * field.width;
  if (length > target.length) {
    throw failure(
      `pack needs ${length} elements for ${wanted.length} ids, but its array has ${target.length}. Pass a larger one.`,
      RangeError,
    );
  }
  if (length === 0) return target.subarray(0, 0) as unknown as Out;

  const engine = world.running();
  const { index } = world.storeOf(definition);
  engine.setList(wanted);
  const outsider = engine.findNonMember(index, wanted.length);
  if (outsider < wanted.length) {
    throw failure(
      `pack was given entity ${wanted[outsider]}, which is dead or lacks ${definition.label}. ` +
        'Add that trait to the query that the ids come from.',
    );
  }
  const position = definition.storage.fields.indexOf(field);
  if (packBuffers.has(out)) {
    packRows(engine, index, position, field.width, wanted.length, target, threads);
    return target.subarray(0, length) as unknown as Out;
  }
  const rowBytes = BYTES_PER_ELEMENT * field.width;
  const bytes = new Uint8Array(out.buffer, out.byteOffset, out.byteLength);
  const batch = Math.floor(BATCH_BYTES / rowBytes);
  for (let first = 0; first < wanted.length; first += batch) {
    const some = wanted.subarray(first, first + batch);
    bytes.set(engine.gather(index, position, rowBytes, some, rowBytes), first * rowBytes);
  }
  return target.subarray(0, length) as unknown as Out;
}
