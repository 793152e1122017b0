import { definitionOf, type Definition } from '../define/definition.js';
import { termsOf } from '../define/modifiers.js';
import { asPair, asRelation, isConcrete, type Pair } from '../define/pair.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $alive, $definition } from '../types/symbols.js';
import type { Store } from './store.js';
import type { WorldState } from './world-state.js';

/** The store of a component, if the entity lives and has it. */
export function heldStore(world: WorldState, entity: EntityRef, definition: Definition): Store | undefined {
  const store = world.stores[definition.index];
  return store !== undefined && store.has(entity.entityId) && entity[$alive] ? store : undefined;
}

/** Throws unless an argument of `caller` is a component, or a pair that an entity of this world could have. */
export function checkHoldable(world: WorldState, arg: unknown, caller: string): void {
  if (definitionOf(arg) !== undefined) return;
  const pair = asPair(arg, caller);
  if (isConcrete(pair)) world.idOf(pair.target, pair.relation);
}

/** `entity.has`, for a pair of any kind. */
export function hasAnyPair(world: WorldState, entity: EntityRef, pair: Pair): boolean {
  const store = heldStore(world, entity, pair.relation[$definition]);
  if (!isConcrete(pair)) {
    return store !== undefined && (pair.target === '*' || matchingTargets(world, entity, pair).length > 0);
  }
  const target = world.idOf(pair.target, pair.relation);
  return store !== undefined && target >= 0 && store.rowOfPair(world.running(), entity.entityId, target) >= 0;
}

/** `entity.get`, for an argument that is not a trait. */
export function getFromPair(world: WorldState, entity: EntityRef, term: unknown): unknown {
  const pair = asPair(term, 'get');
  if (!isConcrete(pair)) return undefined;
  const store = heldStore(world, entity, pair.relation[$definition]);
  const target = world.idOf(pair.target, pair.relation);
  if (store === undefined || target < 0) return undefined;
  const row = store.rowOfPair(world.running(), entity.entityId, target);
  if (row < 0) return undefined;
  return store.hasData ? store.read(row) : {};
}

/** `entity.targetsFor`. */
export function targetsOf(world: WorldState, entity: EntityRef, relation: unknown): EntityRef[] {
  const store = world.stores[asRelation(relation, 'targetsFor').index];
  if (store === undefined || !entity[$alive]) return [];
  const engine = world.engine!;
  const count = engine.listTargets(store.index, entity.entityId);
  if (count !== 1 && count !== 2) return world.listedHandles(count);
  // Most sources have one target or two, and a literal is made much faster than an array that is filled.
  const ids = engine.list();
  const first = world.handleOf(ids[0]);
  return count === 1 ? [first] : [first, world.handleOf(ids[1])];
}

/** Whether an entity is one that a pair's target, wildcard or target query stands for. */
export function pairAccepts(world: WorldState, pair: Pair, target: EntityRef): boolean {
  if (pair.target === undefined) {
    return (
      target[$alive] && world.queries.view(termsOf(pair.targetQuery), true).query.matches(target.entityId)
    );
  }
  return pair.target === '*' || pair.target === target || pair.target === target.entityId;
}

/** Those of an entity's targets that a pair stands for. */
export function matchingTargets(world: WorldState, entity: EntityRef, pair: Pair): EntityRef[] {
  if (!isConcrete(pair))
    return targetsOf(world, entity, pair.relation).filter((target) => pairAccepts(world, pair, target));
  return hasAnyPair(world, entity, pair) ? [world.handleOf(world.idOf(pair.target, pair.relation))] : [];
}

/** The row of an entity's component or pair, or -1 if it lacks that. */
export function rowOf(store: Store, entity: EntityRef, target: EntityRef | undefined): number {
  const id = entity.entityId;
  if (!entity[$alive] || !store.has(id)) return -1;
  if (target === undefined) return id;
  return target[$alive] ? store.rowOfPair(store.world.running(), id, target.entityId) : -1;
}
