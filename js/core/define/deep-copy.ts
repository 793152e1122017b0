import { isEntityRef } from '../types/entity-ref.js';
import { $modifier, $queryRef, $relationPair, $world } from '../types/symbols.js';
import { builtInName, isBuiltIn, isPlainObject } from '../util/built-ins.js';
import { failure } from '../util/errors.js';
import { definitionOf } from './definition.js';
import { knownToken } from './plain-values.js';

type Seen = Map<object, unknown>;

/** Whether instances get the very same value: it is immutable, an identity, or a resource of the host. */
function isShared(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || isEntityRef(value) || definitionOf(value)) return true;
  if ($world in value || $relationPair in value || $modifier in value || $queryRef in value) return true;
  // A frozen object is often the member of an enum, which a copy would not equal.
  if (knownToken(value) !== undefined || (!Array.isArray(value) && isConstant(value, new Set()))) return true;
  if (Array.isArray(value) || ArrayBuffer.isView(value) || hasClone(value)) return false;
  if (
    isBuiltIn(value, Map) ||
    isBuiltIn(value, Set) ||
    isBuiltIn(value, Date) ||
    isBuiltIn(value, ArrayBuffer)
  )
    return false;
  return isExotic(value) && isHostClass(value.constructor);
}

/** Whether a constructor is one of the host's own, such as `RegExp` or `ImageBitmap`, in any realm. */
function isHostClass(Class: unknown): boolean {
  if (typeof Class !== 'function' || !(Class.name in globalThis)) return false;
  const isOurs = (globalThis as Record<string, unknown>)[Class.name] === Class;
  return isOurs || Function.prototype.toString.call(Class).includes('[native code]');
}

/** Whether a value was written as `{ ... }`, in any realm. */
function isLiteral(value: object): boolean {
  return isPlainObject(value) && Object.getPrototypeOf(value) !== null;
}

/** Whether an object may have state that its properties do not show. */
function isExotic(value: object): boolean {
  return builtInName(value) !== 'Object';
}

/** Whether a literal is frozen, with all that it holds. */
function isConstant(value: unknown, seen: Set<unknown>): boolean {
  if (typeof value !== 'object' || value === null || seen.has(value) || definitionOf(value)) return true;
  if (!Object.isFrozen(value) || !(Array.isArray(value) || isLiteral(value))) return false;
  seen.add(value);
  return Object.values(value).every((item) => isConstant(item, seen));
}

function hasClone(value: object): value is { clone(): unknown } {
  return !isLiteral(value) && typeof (value as { clone?: unknown }).clone === 'function';
}

/** A copy with nothing mutable in common with the value. An object with a `clone` method copies itself. */
export function deepCopy(value: unknown, seen: Seen = new Map()): unknown {
  if (isShared(value)) return value;
  const source = value as object;
  if (seen.has(source)) return seen.get(source);
  const copy = emptyCopy(source);
  seen.set(source, copy ?? wholeCopy(source));
  if (copy === undefined) return seen.get(source);

  if (isBuiltIn(source, Map)) {
    for (const [key, item] of source) (copy as Map<unknown, unknown>).set(key, deepCopy(item, seen));
  } else if (isBuiltIn(source, Set)) {
    for (const item of source) (copy as Set<unknown>).add(deepCopy(item, seen));
  }
  for (const key of Reflect.ownKeys(source)) {
    const property = Object.getOwnPropertyDescriptor(source, key)!;
    if (Array.isArray(source) && key === 'length') (copy as unknown[]).length = source.length;
    else if (!('value' in property)) Object.defineProperty(copy, key, property);
    else {
      const { enumerable } = property;
      Object.defineProperty(copy, key, {
        value: deepCopy(property.value, seen),
        enumerable,
        writable: true,
        configurable: true,
      });
    }
  }
  return copy;
}

/** A container to copy the contents into, or nothing for a value that is copied in one piece. */
function emptyCopy(source: object): object | undefined {
  if (
    hasClone(source) ||
    ArrayBuffer.isView(source) ||
    isBuiltIn(source, Date) ||
    isBuiltIn(source, ArrayBuffer)
  ) {
    return undefined;
  }
  const isCollection = Array.isArray(source) || isBuiltIn(source, Map) || isBuiltIn(source, Set);
  if (!isCollection && isExotic(source)) throw uncopyable(source, 'hidden state');
  checkHasNoPrivateFields(source);
  if (!isLiteral(source) && Object.values(source).some(isTiedToItsOwner)) {
    throw uncopyable(source, 'arrow or bound functions');
  }
  const empty = Array.isArray(source)
    ? []
    : isBuiltIn(source, Map)
      ? new Map()
      : isBuiltIn(source, Set)
        ? new Set()
        : {};
  return Object.setPrototypeOf(empty, Object.getPrototypeOf(source) as object | null) as object;
}

const checkedClasses = new WeakSet<object>([Object.prototype, Array.prototype]);

/** Private fields cannot be copied from outside, and only a class's text shows that it has any. */
function checkHasNoPrivateFields(source: object): void {
  for (
    let own = Object.getPrototypeOf(source) as object | null;
    own !== null;
    own = Object.getPrototypeOf(own) as object | null
  ) {
    if (checkedClasses.has(own)) continue;
    const { constructor } = own;
    if (
      typeof constructor === 'function' &&
      Function.prototype.toString.call(constructor).includes('this.#')
    ) {
      throw uncopyable(source, 'private fields');
    }
    checkedClasses.add(own);
  }
}

/** A copy of such a function would still work on the original object. */
function isTiedToItsOwner(value: unknown): boolean {
  if (typeof value !== 'function' || value.prototype !== undefined) return false;
  return value.name.startsWith('bound ') || /\bthis\b/.test(Function.prototype.toString.call(value));
}

function uncopyable(source: object, obstacle: string): Error {
  return failure(
    `a prefab's default holds an instance of ${source.constructor?.name}, whose ${obstacle} cannot be copied for ` +
      "each entity. Give the class a clone() method, or pass its constructor's arguments.",
    TypeError,
  );
}

function wholeCopy(source: object): unknown {
  if (hasClone(source)) return source.clone();
  if (isBuiltIn(source, Date)) return new Date(source);
  if (isBuiltIn(source, ArrayBuffer)) return source.slice(0);
  // Not `structuredClone`, which would copy all of the buffer behind a view.
  const { buffer, byteOffset, byteLength } = source as ArrayBufferView;
  if (isBuiltIn(source, DataView))
    return new DataView(new Uint8Array(buffer, byteOffset, byteLength).slice().buffer);
  return Uint8Array.prototype.slice.call(source);
}

/** Makes copies of a value that nobody changes, much faster than `deepCopy` where it is a tree of literals. */
export function copierOf(value: unknown): (() => unknown) | undefined {
  if (isShared(value)) return undefined;
  return literalCopier(value as object, new Set()) ?? (() => deepCopy(value));
}

function literalCopier(source: object, seen: Set<object>): (() => unknown) | undefined {
  const isArray = Object.getPrototypeOf(source) === Array.prototype;
  if (seen.has(source) || (!isArray && Object.getPrototypeOf(source) !== Object.prototype)) return undefined;
  seen.add(source);
  const nested: [key: string, copy: () => unknown][] = [];
  for (const key of Reflect.ownKeys(source)) {
    if (isArray && key === 'length') continue;
    const property = Object.getOwnPropertyDescriptor(source, key)!;
    const isOrdinary = typeof key === 'string' && property.enumerable && 'value' in property;
    if (!isOrdinary || (isArray && !/^\d+$/.test(key))) return undefined;
    if (isShared(property.value)) continue;
    const copy = literalCopier(property.value as object, seen);
    if (copy === undefined) return undefined;
    nested.push([key, copy]);
  }
  return () => {
    const copy = (isArray ? (source as unknown[]).slice() : { ...source }) as Record<string, unknown>;
    for (let i = 0; i < nested.length; i++) copy[nested[i][0]] = nested[i][1]();
    return copy;
  };
}
