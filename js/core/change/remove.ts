import { definitionOf } from '../define/definition.js';
import { INSTANCE } from '../define/is-a.js';
import { asPair } from '../define/pair.js';
import { EXCLUDED_COMPONENT, WORLD_ENTITY } from '../engine/constants.js';
import type { PendingEvent } from '../state/event-channel.js';
import { checkHoldable, heldStore, matchingTargets, targetsOf } from '../state/read.js';
import type { Store } from '../state/store.js';
import { deadEntity, type WorldState } from '../state/world-state.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $alive, $definition } from '../types/symbols.js';
import { DeferredError } from '../util/deferred-error.js';
import { commit } from './commit.js';
import { usedStore } from './fast-path.js';
import { notify } from './notify.js';
import { prefabsOf, tagsGoingWith } from './prefab-tags.js';

/** A removal that listeners have heard of, and that has yet to happen. */
export interface Removal {
  readonly store: Store;
  readonly event: PendingEvent;
}

/** Calls the listeners while the data is still there. Returns nothing if the entity lacks the component. */
export function announceRemoval(
  world: WorldState,
  store: Store,
  entity: EntityRef,
  target: EntityRef | undefined,
  errors: DeferredError,
  reset = true,
): Removal | undefined {
  const id = entity.entityId;
  if (!entity[$alive] || !store.has(id) || (target !== undefined && !target[$alive])) return undefined;
  if (id === WORLD_ENTITY && store.index === EXCLUDED_COMPONENT) return undefined;
  const row = target === undefined ? id : store.rowOfPair(world.running(), id, target.entityId);
  return row < 0
    ? undefined
    : { store, event: store.channel.announceRemove(row, entity, target, errors, reset) };
}

/** Carries out an announced removal. Returns false if a listener has seen to it already. */
export function finishRemoval(world: WorldState, { store, event }: Removal): boolean {
  const { entity, target } = event;
  if (!event.close() || !entity[$alive] || (target !== undefined && !target[$alive])) return false;
  removeSilently(world, store, entity, target);
  return true;
}

function removeSilently(
  world: WorldState,
  store: Store,
  entity: EntityRef,
  target: EntityRef | undefined,
): void {
  if (target === undefined) world.running().remove(store.index, entity.entityId);
  else world.running().removePair(store.index, entity.entityId, target.entityId);
}

/** The general path of `entity.remove`. */
export function removeFrom(world: WorldState, entity: EntityRef, ...args: unknown[]): void {
  if (!entity[$alive]) throw deadEntity(entity, 'stripped of a trait', args[0]);
  const store = args.length === 1 ? usedStore(world, args[0]) : undefined;
  if (store === undefined || !store.hasNoFactory) return removeAll(world, entity, args, true);
  // One trait has nothing to check or to unfold.
  const errors = new DeferredError();
  removeOne(store, entity, undefined, true, errors);
  errors.finish();
}

/** Removes components and pairs from a living entity. `reset` is for the remove hooks. */
export function removeAll(
  world: WorldState,
  entity: EntityRef,
  args: readonly unknown[],
  reset: boolean,
): void {
  if (args.length > 1) for (const arg of args) checkHoldable(world, arg, 'remove');
  const errors = new DeferredError();
  for (let i = 0; i < args.length; i++) removeTerm(world, entity, args[i], reset, errors);
  errors.finish();
}

/** Removes one component, the pairs that a term stands for, or a prefab's tag with those that depend on it. */
export function removeTerm(
  world: WorldState,
  entity: EntityRef,
  term: unknown,
  reset: boolean,
  errors: DeferredError,
): void {
  const own = definitionOf(term);
  const pair = own === undefined ? asPair(term, 'remove') : undefined;
  const store = heldStore(world, entity, own ?? pair!.relation[$definition]);
  if (store === undefined) return checkHoldable(world, term, 'remove');
  if (store.isRelation) {
    for (const target of pair ? matchingTargets(world, entity, pair) : targetsOf(world, entity, term))
      if (entity[$alive] && target[$alive]) removeOne(store, entity, target, reset, errors);
  } else if (store.definition.kind === 'prefab') {
    for (const tag of tagsGoingWith(world, entity.entityId, store.definition)) {
      const held = heldStore(world, entity, tag);
      if (held !== undefined) removeOne(held, entity, undefined, reset, errors);
    }
    if (entity[$alive]) settlePrefabTags(world, entity, errors);
  } else {
    removeOne(store, entity, undefined, reset, errors);
  }
}

/** A remove listener may have added or removed prefabs. Those that the entity now has decide its other tags. */
export function settlePrefabTags(world: WorldState, entity: EntityRef, errors: DeferredError): void {
  const id = entity.entityId;
  const prefabs = prefabsOf(world, id).map(({ definition }) => definition);
  if (prefabs.length > 0) {
    const tags = [INSTANCE, ...prefabs].map((tag) => world.storeOf(tag).bare);
    notify(world, errors, commit(world, id, tags, undefined));
  } else if (heldStore(world, entity, INSTANCE) !== undefined) {
    removeTerm(world, entity, INSTANCE.token, true, errors);
  }
}

function removeOne(
  store: Store,
  entity: EntityRef,
  target: EntityRef | undefined,
  reset: boolean,
  errors: DeferredError,
): void {
  const { world } = store;
  if (store.hasListeners) {
    const removal = announceRemoval(world, store, entity, target, errors, reset);
    if (removal !== undefined) finishRemoval(world, removal);
  } else {
    removeSilently(world, store, entity, target);
  }
  notify(world, errors);
}
