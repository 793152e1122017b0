import type { ByteBuffer } from './byte-buffer.js';
import type { EcsType } from './ecs-type.js';

/** An {@link EcsType} made by {@link Schemas}, which also has a default value. */
export interface ISchema<T = unknown> extends EcsType<T> {
  /** Makes a new default value. */
  create(): T;
}

const leastSizes = new WeakMap<EcsType, number>();

/** Makes a schema whose values take at least `leastSize` bytes. */
export function defineSchema<T>(
  leastSize: number,
  create: () => T,
  serialize: (value: T, builder: ByteBuffer) => void,
  deserialize: (reader: ByteBuffer) => T,
): ISchema<T> {
  const schema = Object.freeze({ serialize, deserialize, create });
  leastSizes.set(schema, leastSize);
  return schema;
}

/** The fewest bytes that a value takes. Of a user's own type nothing is known. */
export function leastSizeOf(type: EcsType): number {
  return leastSizes.get(type) ?? 0;
}
