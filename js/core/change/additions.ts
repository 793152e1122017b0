import { ChildOf } from '../define/define-relation.js';
import { definitionOf } from '../define/definition.js';
import { asConcretePair } from '../define/pair.js';
import { checkNotAList, isAddable } from '../define/params.js';
import { checkParams, withOwnVectors } from '../define/values.js';
import { Addition } from '../state/addition.js';
import type { Store } from '../state/store.js';
import type { WorldState } from '../state/world-state.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $definition } from '../types/symbols.js';

/** Checks one argument of `caller`: a component or a pair, alone or in `[term, params]`. */
export function toAddition(world: WorldState, arg: unknown, caller: string): Addition {
  const hasParams = Array.isArray(arg);
  const term: unknown = hasParams ? arg[0] : arg;
  if (hasParams && isAddable(term)) checkNotAList(arg, caller);
  const definition = definitionOf(term);
  if (definition !== undefined && definition.kind !== 'relation') {
    const store = world.storeOf(definition);
    if (!store.isMade) store.makeData();
    return hasParams ? checked(store, arg[1], undefined) : store.bare;
  }
  const pair = asConcretePair(term, caller);
  const target = world.handleOf(world.livingId(pair.target, pair.relation));
  const store = world.storeOf(pair.relation[$definition]);
  store.targetStores?.makeData(store.definition, target);
  return checked(store, hasParams ? arg[1] : pair.params, target);
}

function checked(store: Store, params: unknown, target: EntityRef | undefined): Addition {
  if (store.definition.storage.fields.length === 0)
    return new Addition(store, checkParams(store.definition, params), target);
  // The same as `checkParams`, through the store's own unrolled check.
  if (params !== undefined && params !== null) store.check(params);
  return new Addition(store, withOwnVectors(store.definition, params ?? undefined), target);
}

/** Whether a living entity already has what an addition would give it. */
export function isHeld(world: WorldState, id: number, { store, target }: Addition): boolean {
  if (!store.has(id)) return false;
  return target === undefined || store.rowOfPair(world.running(), id, target.entityId) >= 0;
}

/** The store of the relation that joins the entities of a prefab. */
export function childOfStore(world: WorldState): Store {
  return world.storeOf(definitionOf(ChildOf)!);
}
