// Reads of the user's objects that run none of the user's code: no getter, no `toString` and no iterator.

export type List = ArrayLike<unknown> & Record<number, unknown>;

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** A revoked proxy throws at any touch, and so would end the panel's frame. */
function orUndefined<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function ownProperty(holder: object, key: PropertyKey): PropertyDescriptor | undefined {
  try {
    return Object.getOwnPropertyDescriptor(holder, key);
  } catch {
    return undefined;
  }
}

/** The value of an own data property, and `undefined` for a getter. */
export function ownValue(holder: unknown, key: PropertyKey): unknown {
  return isObject(holder) || typeof holder === 'function' ? ownProperty(holder, key)?.value : undefined;
}

export function ownKeys(holder: object): string[] {
  return orUndefined(() => Object.keys(holder)) ?? [];
}

export function isInstance<Instance>(
  value: unknown,
  Class: abstract new (...args: never[]) => Instance,
): value is Instance {
  return orUndefined(() => value instanceof Class) ?? false;
}

/** Calls a built-in's own getter, which a subclass may have overridden. Gives `undefined` for any other object. */
function builtIn(prototype: object, name: PropertyKey, value: unknown): unknown {
  return orUndefined((): unknown => Reflect.get(prototype, name, value));
}

const typedArrayPrototype = (): object => Object.getPrototypeOf(Int8Array.prototype) as object;

/** Such as `Float32Array`, and `undefined` for anything that is no TypedArray. */
export function typedArrayName(value: unknown): string | undefined {
  return builtIn(typedArrayPrototype(), Symbol.toStringTag, value) as string | undefined;
}

/** Whether a value is an array or a TypedArray. */
export function isList(value: unknown): value is List {
  return orUndefined(() => Array.isArray(value)) === true || typedArrayName(value) !== undefined;
}

export function lengthOf(list: List): number {
  return (ownValue(list, 'length') ?? builtIn(typedArrayPrototype(), 'length', list)) as number;
}

/** The size of a Map or a Set, and `undefined` for anything else. */
export function sizeOf(value: unknown): number | undefined {
  const Class = isInstance(value, Map) ? Map : isInstance(value, Set) ? Set : undefined;
  return Class && (builtIn(Class.prototype, 'size', value) as number | undefined);
}

/** The first entries of a Map or a Set that has a `sizeOf`. A Set's values are also its keys. */
export function entriesOf(collection: object, limit: number): [key: unknown, value: unknown][] {
  const { entries } = (collection instanceof Map ? Map : Set).prototype as {
    entries: (this: object) => Iterable<[unknown, unknown]>;
  };
  const found: [unknown, unknown][] = [];
  for (const entry of entries.call(collection)) if (found.push(entry) >= limit) break;
  return found;
}

export function classNameOf(value: object): string {
  const prototype = orUndefined((): unknown => Object.getPrototypeOf(value));
  const name = ownValue(ownValue(prototype, 'constructor'), 'name');
  return typeof name === 'string' && name !== '' ? name : 'Object';
}

/** The columns of a store, if it is indexed by id itself or is an object of lists. `id` is one that it holds. */
export function columnsOf(store: unknown, id: number): [name: string, column: object][] {
  if (!isObject(store)) return [];
  if (isList(store) || ownProperty(store, id) !== undefined) return [['value', store]];
  return ownKeys(store).flatMap((name): [string, object][] => {
    const column = ownValue(store, name);
    return isList(column) ? [[name, column]] : [];
  });
}
