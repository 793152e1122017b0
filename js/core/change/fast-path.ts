import type { Defined } from '../define/definition.js';
import { isConcrete, isPair, type Pair } from '../define/pair.js';
import { isAddable } from '../define/params.js';
import { withOwnVectors } from '../define/values.js';
import { NO_ID } from '../engine/constants.js';
import type { Store } from '../state/store.js';
import type { WorldState } from '../state/world-state.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $definition } from '../types/symbols.js';
import { finish } from './notify.js';

// The usual spawn, add and remove: of components that need no room, run no factory and have no listener.
// Each refuses any other case, with nothing changed, and leaves it to the general path.

/** The store of a component that is no class and no relation, if the world has used it. */
export function usedStore(world: WorldState, term: unknown): Store | undefined {
  const definition = (term as Defined)?.[$definition];
  return definition === undefined || definition.kind === 'relation'
    ? undefined
    : world.stores[definition.index];
}

function fastStore(world: WorldState, term: unknown): Store | undefined {
  const store = usedStore(world, term);
  return store !== undefined && store.canUseFastPath ? store : undefined;
}

/** Returns the new entity's handle or just its id, or else NO_ID. */
export function spawnFast(
  world: WorldState,
  makesHandle: boolean,
  args: readonly unknown[],
): EntityRef | number {
  const { engine } = world;
  if (engine === undefined || world.hasLifecycleListeners) return NO_ID;
  const components = engine.list(args.length);
  let isFilledHere = false;
  for (let i = 0; i < args.length; i++) {
    const store = fastStore(world, args[i]);
    if (store === undefined) return spawnWithParams(world, makesHandle, ...args);
    components[i] = store.index;
    isFilledHere ||= store.hasArrays;
  }
  const id = engine.spawnWith(args.length);
  if (id === NO_ID) return NO_ID;
  const entity = renewHandle(world, makesHandle, id);
  if (isFilledHere)
    for (let i = 0; i < args.length; i++) fastStore(world, args[i])!.initialise(id, undefined);
  tellObservers(world);
  return entity;
}

/** Must follow `spawnWith` at once, ahead of any getter among the params that could use the list or the handles. */
function renewHandle(world: WorldState, makesHandle: boolean, id: number): EntityRef | number {
  if (makesHandle) return world.adopt(id, world.engine!.spawnedGeneration());
  world.forgetHandle(id);
  return id;
}

/** Also takes a pair with no data as the last argument, as in `spawn(Position, ChildOf(parent))`. */
function spawnWithParams(world: WorldState, makesHandle: boolean, ...args: unknown[]): EntityRef | number {
  const { engine } = world;
  const last = args[args.length - 1];
  const pair = isPair(last) && last.params === undefined ? last : undefined;
  const count = pair === undefined ? args.length : args.length - 1;
  for (let i = 0; i < count; i++) {
    const params = paramsIn(args[i]);
    const store = fastStore(world, termIn(args[i]));
    if (store === undefined) return NO_ID;
    if (params === undefined) continue;
    // Only a trait's fields are simple enough. The general path has more to say about other params.
    if (params === null || !store.hasData || isAddable(params)) return NO_ID;
    store.check(params);
    if (withOwnVectors(store.definition, params) !== params) return NO_ID;
  }
  // Only now, since a getter among the params could have destroyed the target or used the list.
  const relation = pair && world.stores[pair.relation[$definition].index];
  const target = pair === undefined ? NO_ID : fastTarget(world, relation, pair);
  if (pair !== undefined) {
    if (relation === undefined || target === NO_ID || relation.hasData) return NO_ID;
    const next = engine!.reserveEntities(1);
    if (next >= relation.limit) return NO_ID;
    relation.reservePairs(engine!, 1, Math.max(next, target));
  }
  const components = engine!.list(count);
  for (let i = 0; i < count; i++) {
    const store = fastStore(world, termIn(args[i]));
    if (store === undefined) return NO_ID;
    components[i] = store.index;
  }
  const id = engine!.spawnWith(count);
  if (id === NO_ID) return NO_ID;
  const entity = renewHandle(world, makesHandle, id);
  if (relation !== undefined) engine!.addPair(relation.index, id, target);
  // Backwards, so that the first of two for one trait wins.
  for (let i = count - 1; i >= 0; i--) fastStore(world, termIn(args[i]))!.initialise(id, paramsIn(args[i]));
  tellObservers(world);
  return entity;
}

function termIn(arg: unknown): unknown {
  return Array.isArray(arg) && arg.length === 2 ? arg[0] : arg;
}

function paramsIn(arg: unknown): unknown {
  return Array.isArray(arg) ? arg[1] : undefined;
}

/** For a living entity. */
export function addFast(world: WorldState, id: number, term: unknown): boolean {
  const store = fastStore(world, term);
  if (store === undefined) return isPair(term) && addPairFast(world, id, term);
  if (id >= store.limit) return false;
  if (world.engine!.add(store.index, id) && store.hasData) store.initialise(id, undefined);
  return tellObservers(world);
}

/** For a living entity. */
export function removeFast(world: WorldState, id: number, term: unknown): boolean {
  const store = fastStore(world, term);
  if (store === undefined) return isPair(term) && removePairFast(world, id, term);
  world.engine!.remove(store.index, id);
  return tellObservers(world);
}

/** The id of a pair's one living target, if its relation can use the fast path, and otherwise NO_ID. */
function fastTarget(world: WorldState, store: Store | undefined, pair: Pair): number {
  return store !== undefined && store.canUseFastPath && isConcrete(pair)
    ? world.idOf(pair.target, pair.relation)
    : NO_ID;
}

function addPairFast(world: WorldState, id: number, pair: Pair): boolean {
  const store = world.stores[pair.relation[$definition].index]!;
  const target = fastTarget(world, store, pair);
  if (target === NO_ID || id >= store.limit) return false;
  const params = pair.params ?? undefined;
  if (params !== undefined) store.check(params);
  const engine = world.engine!;
  store.reservePairs(engine, 1, Math.max(id, target));
  const row = store.rowOfSlot(id, engine.addPair(store.index, id, target));
  if (row >= 0 && store.hasData) store.initialise(row, params);
  return tellObservers(world);
}

function removePairFast(world: WorldState, id: number, pair: Pair): boolean {
  const store = world.stores[pair.relation[$definition].index]!;
  const target = fastTarget(world, store, pair);
  if (target === NO_ID) return false;
  world.engine!.removePair(store.index, id, target);
  return tellObservers(world);
}

function tellObservers(world: WorldState): true {
  if (world.engine!.hasTransitions) finish(world);
  return true;
}
