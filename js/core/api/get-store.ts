import { definitionOf, type Definition } from '../define/definition.js';
import { asConcretePair } from '../define/pair.js';
import { toComponent } from '../define/plain-values.js';
import { stateOf } from '../state/world-state.js';
import type { AnyComponent, StoreOf } from '../types/component.js';
import { $definition } from '../types/symbols.js';
import type { ExtractStore, Trait } from '../types/trait.js';
import type { World } from '../types/world.js';
import { failure } from '../util/errors.js';
import { ONE_AT_A_TIME, warnOfExtraArgument } from '../util/warn.js';

/**
 * A trait's data for a whole world, indexed by entity id. The store is the same object for as long as the
 * world is, but growth replaces the columns of a buffer trait, so read them from it after a spawn or an add.
 * Writes to it are not reported as changes; `entity.changed` does that.
 */
export function getStore<T extends Trait = Trait>(world: World, trait: T): ExtractStore<T>;
/**
 * A component's store in a world: what its factory made, the instances of a class by id, the store of a pair's
 * target, or a plain value itself.
 */
export function getStore<C extends AnyComponent>(world: World, component: C): StoreOf<C>;
export function getStore(world: World, component: unknown, extra?: unknown): unknown {
  warnOfExtraArgument('getStore', extra, ONE_AT_A_TIME);
  const state = stateOf(world, 'getStore');
  const term = toComponent(component, 'getStore');
  const definition = definitionOf(term);
  if (definition !== undefined && definition.kind !== 'relation') {
    if (definition.kind === 'prefab')
      throw hasNoStore(definition, 'Ask for the store of one of its components.');
    return state.storeOf(definition).makeData();
  }
  const pair = asConcretePair(term, 'getStore');
  const relation = pair.relation[$definition];
  const { targetStores } = relation.details;
  if (targetStores === undefined) {
    throw hasNoStore(relation, 'Read a pair with entity.get, or use defineRelation({ component }).');
  }
  const target = state.handleOf(state.livingId(pair.target, pair.relation));
  return targetStores.makeData(state.storeOf(relation).definition, target);
}

function hasNoStore({ label }: Definition, wayOut: string): Error {
  return failure(`getStore was given ${label}, which has no store to hand out. ${wayOut}`, TypeError);
}
