import { describe, failure } from '../errors.js';
import { $typedArray } from '../symbols.js';

/** The constructor of any TypedArray that can be a column. */
export type TypedArrayConstructor =
  | Float32ArrayConstructor
  | Float64ArrayConstructor
  | Int8ArrayConstructor
  | Int16ArrayConstructor
  | Int32ArrayConstructor
  | BigInt64ArrayConstructor
  | Uint8ArrayConstructor
  | Uint8ClampedArrayConstructor
  | Uint16ArrayConstructor
  | Uint32ArrayConstructor
  | BigUint64ArrayConstructor;

/** What one element of a TypedArray reads as: `bigint` for the 64-bit integers, and otherwise `number`. */
export type ElementType<Kind extends TypedArrayConstructor> = Kind['prototype'][number];

/** A field of a buffer trait, made by one of the {@link types} helpers. */
export interface TypedField<Kind extends TypedArrayConstructor = TypedArrayConstructor> {
  readonly [$typedArray]: Kind;
  readonly default: ElementType<Kind>;
}

function helper<Kind extends TypedArrayConstructor>(
  name: string,
  Column: Kind,
  zero: ElementType<Kind>,
): (defaultValue?: ElementType<Kind>) => TypedField<Kind> {
  return (defaultValue = zero) => {
    if (typeof defaultValue !== typeof zero) {
      throw failure(
        `the default of types.${name}() is ${describe(defaultValue)}, which is not a ${typeof zero}. ` +
          `Pass one such as ${describe(zero)}, or nothing.`,
        TypeError,
      );
    }
    return Object.freeze({ [$typedArray]: Column, default: defaultValue });
  };
}

/**
 * Fields for buffer traits. Each takes a default, which is zero if left out, and stores its values in the
 * TypedArray of its name. Values are rounded, wrapped or clamped as that TypedArray does.
 *
 * @example
 * const Position = trait({ x: types.f32(), y: types.f32(10) });
 */
export const types = {
  /** A `Float32Array` column. */
  f32: helper('f32', Float32Array, 0),
  /** A `Float64Array` column. */
  f64: helper('f64', Float64Array, 0),
  /** An `Int8Array` column. */
  i8: helper('i8', Int8Array, 0),
  /** An `Int16Array` column. */
  i16: helper('i16', Int16Array, 0),
  /** An `Int32Array` column. */
  i32: helper('i32', Int32Array, 0),
  /** A `BigInt64Array` column. */
  i64: helper('i64', BigInt64Array, 0n),
  /** A `Uint8Array` column. */
  u8: helper('u8', Uint8Array, 0),
  /** A `Uint8ClampedArray` column, which clamps to 0..255. */
  u8c: helper('u8c', Uint8ClampedArray, 0),
  /** A `Uint16Array` column. */
  u16: helper('u16', Uint16Array, 0),
  /** A `Uint32Array` column. */
  u32: helper('u32', Uint32Array, 0),
  /** A `BigUint64Array` column. */
  u64: helper('u64', BigUint64Array, 0n),
} as const;

/** Whether a value was made by one of the {@link types} helpers. */
export function isTypedField(value: unknown): value is TypedField {
  return typeof value === 'object' && value !== null && $typedArray in value;
}

/** Whether a schema has fields and all of them are typed, so that it makes a buffer trait. */
export function isTypedSchema(schema: unknown): schema is Record<string, TypedField> {
  if (typeof schema !== 'object' || schema === null) return false;
  const fields = Object.values(schema);
  return fields.length > 0 && fields.every(isTypedField);
}
