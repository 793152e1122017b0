import { isEntityRef } from '../types/entity-ref.js';
import { $definition, $modifier, $queryRef, $world } from '../types/symbols.js';
import { isPlainObject } from '../util/built-ins.js';
import { describe, failure } from '../util/errors.js';
import { warnOnce } from '../util/warn.js';
import {
  definitionOf,
  DefinitionOf,
  isInstanceOfComponent,
  NO_STORAGE,
  tokenFor,
  type Defined,
  type Definition,
} from './definition.js';
import { isPair } from './pair.js';
import { checkNotAList, isAddable, isDeliberate, joinParams } from './params.js';

const objects = new WeakMap<object, unknown>();
const primitives = new Map<unknown, unknown>();

const isObject = (value: unknown): value is object =>
  typeof value === 'object' || typeof value === 'function';

/** Whether a value is a component, a pair or a modifier by its own make. */
function isMade(value: unknown): boolean {
  if (!isObject(value) || value === null) return false;
  return definitionOf(value) !== undefined || isPair(value) || $modifier in value;
}

/** The stand-in of a plain value that has been used as a component, and otherwise `undefined`. */
export function knownToken(value: unknown): unknown {
  return isObject(value) ? objects.get(value) : primitives.get(value);
}

/** As `toComponent`, but a plain value that is new gives `undefined`: nothing can have it yet. */
export function findComponent(value: unknown, caller: string): unknown {
  const known = knownToken(value) ?? (isMade(value) ? value : undefined);
  if (known === undefined) checkUsable(value, caller);
  return known;
}

/** Lets any value be a component: one that is not made as one gets a stand-in, which has it as its store. */
export function toComponent(value: unknown, caller: string): unknown {
  return definitionOf(value) === undefined ? (findComponent(value, caller) ?? adopt(value, caller)) : value;
}

function adopt(value: unknown, caller: string): unknown {
  if (isComponentList(value)) {
    warnOnce(`${caller} took an array as one component. If it is a list of them, pass them one by one.`);
  }
  const definition = new DefinitionOf('custom', () => value, NO_STORAGE, `component ${describe(value)}`);
  definition.held = value;
  const token = tokenFor(definition);
  if (isObject(value)) objects.set(value, token);
  else primitives.set(value, token);
  return token;
}

function checkUsable(value: unknown, caller: string): void {
  const mistake = mistakeIn(value);
  if (mistake !== undefined) throw failure(`${caller} was given ${mistake}`, TypeError);
}

function mistakeIn(value: unknown): string | undefined {
  if (value === undefined || value === null) {
    return `${value} as a component. Check that it is defined and imported before it is used.`;
  }
  if (!isObject(value)) return undefined;
  if (isEntityRef(value))
    return 'an entity as a component. Link to it with a relation, such as ChildOf(entity).';
  if ($world in value) return 'a world as a component. The world goes first, and only once.';
  if ($queryRef in value) return 'a created query as a component. Pass it in place of the whole list.';
  if (isInstanceOfComponent(value))
    return 'an instance of a class that is a component. Pass withParams(Class, instance).';
  if (Array.isArray(value) && isComponent(value[0])) {
    return 'an array that starts with a component. Spread a list of components, and pass params only when adding.';
  }
  return undefined;
}

/** Numbers are left out, since an array that is a store may well start with one. */
function isComponent(value: unknown): boolean {
  return isMade(value) || (typeof value !== 'number' && value !== null && knownToken(value) !== undefined);
}

/**
 * As `toComponent`, for an argument that may also be `[component, params]`. An array can be a store too, but
 * then it has nothing at index 0, which is the world's own entity, or it has another length.
 */
export function toAddable(arg: unknown, caller: string): unknown {
  if ((arg as Defined)?.[$definition] !== undefined) return arg;
  if (!Array.isArray(arg) || arg.length !== 2 || arg[0] === undefined || objects.has(arg)) {
    return toComponent(arg, caller);
  }
  checkNotAList(arg, caller, isComponentObject(arg[1]));
  const component = toComponent(arg[0], caller);
  if (component === arg[0]) return arg;
  // By the time that a prefab is used, the component may have a hook.
  if (caller !== 'definePrefab') warnIfSecondStore(definitionOf(component)!, arg[1], caller);
  return joinParams(component, arg[1]);
}

/** Whether a value has the shape of a bitECS store: a column, or an object of nothing but columns. */
function looksLikeStore(value: unknown): boolean {
  const isColumn = (item: unknown): boolean => Array.isArray(item) || ArrayBuffer.isView(item);
  return isColumn(value) || (isPlainObject(value) && Object.values(value).every(isColumn));
}

/** `[A, B]` of two plain objects is valid, so it cannot be refused. But without an add hook nothing gets B. */
function warnIfSecondStore({ hooks }: Definition, params: unknown, caller: string): void {
  if (hooks.added.size > 0 || !looksLikeStore(params)) return;
  warnOnce(
    `${caller} read [A, B] as A with the params B, but A has no add hook to take them. ` +
      'If B is a component, pass the two one by one.',
  );
}

/** A longer array whose items all have one shape is taken for a store with an item for each entity. */
const MAX_ALIKE_STORES = 8;

/** Whether an array is a list of components, and neither a store nor a component with its params. */
export function isComponentList(arg: unknown): arg is unknown[] {
  if (!Array.isArray(arg) || arg[0] === undefined || objects.has(arg) || isDeliberate(arg)) return false;
  if (arg.length === 2 && !isComponentObject(arg[1])) {
    const first: unknown = knownToken(arg[0]) ?? arg[0];
    const definition = definitionOf(first);
    const isPlainValue = first !== arg[0] || (definition === undefined && looksLikeStore(first));
    if (isAddable(arg[0]) && Array.isArray(arg[0])) return true;
    return isPlainValue && !definition?.hooks.added.size && looksLikeStore(arg[1]);
  }
  if (isComponent(arg[0]) || isAddable(arg[0])) return true;
  if (!arg.every((item) => isComponentObject(item) || looksLikeStore(item))) return false;
  const shapeOf = (item: unknown): string => (isPlainObject(item) ? Object.keys(item).join() : '');
  const shape = shapeOf(arg[0]);
  return (
    arg.length <= MAX_ALIKE_STORES || arg.some((item) => isComponentObject(item) || shapeOf(item) !== shape)
  );
}

/** Whether a value is more likely another component than params. A string or a number is likely params. */
export function isComponentObject(value: unknown): boolean {
  return isAddable(value) || (isObject(value) && isComponent(value));
}
