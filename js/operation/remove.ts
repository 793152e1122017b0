import { Attempt } from '../base/attempt.js';
import { $alive, $definition } from '../base/symbols.js';
import { EXCLUDED_COMPONENT, NO_ID, WORLD_ENTITY } from '../engine/constants.js';
import type { Handle } from '../entity/handle.js';
import { tagsGoingWith } from '../prefab/is-a.js';
import { notify } from '../state/notify.js';
import type { Notice } from '../state/signals.js';
import type { Store } from '../state/store.js';
import { deadEntity, type WorldState } from '../state/world-state.js';
import { asPair, isConcrete } from '../term/pair.js';
import { definitionOf } from '../trait/definition.js';
import { usedStore } from './quiet.js';
import { checkHoldable, heldStore, matchingTargets, targetsOf } from './read.js';

/** A removal that listeners have heard of, and that has yet to happen. */
export interface Removal {
  readonly store: Store;
  readonly notice: Notice;
}

/** Calls the listeners while the data is still there. Returns nothing if the entity lacks the component. */
export function announceRemoval(
  world: WorldState,
  store: Store,
  entity: Handle,
  target: Handle | undefined,
  attempt: Attempt,
  reset = true,
): Removal | undefined {
  const id = entity.entityId;
  if (!entity[$alive] || !store.has(id) || (target !== undefined && !target[$alive])) return undefined;
  if (id === WORLD_ENTITY && store.index === EXCLUDED_COMPONENT) return undefined;
  const row = target === undefined ? id : store.rowOfPair(world.running(), id, target.entityId);
  return row < 0
    ? undefined
    : { store, notice: store.signals.announceDeparture(row, entity, target, attempt, reset) };
}

/** Carries out an announced removal. Returns false if a listener has seen to it already. */
export function concludeRemoval(world: WorldState, { store, notice }: Removal): boolean {
  const { entity, target } = notice;
  if (!notice.close() || !entity[$alive] || (target !== undefined && !target[$alive])) return false;
  removeSilently(world, store, entity, target);
  return true;
}

function removeSilently(world: WorldState, store: Store, entity: Handle, target: Handle | undefined): void {
  if (target === undefined) world.running().remove(store.index, entity.entityId);
  else world.running().removePair(store.index, entity.entityId, target.entityId);
}

/** `entity.remove`. */
export function removeFrom(world: WorldState, entity: Handle, ...args: unknown[]): void {
  if (!entity[$alive]) throw deadEntity(entity, 'stripped of a trait');
  const store = args.length === 1 ? usedStore(world, args[0]) : undefined;
  if (store?.isSimple) removeOne(world, store, entity, undefined, true, undefined)?.finish();
  else removeAll(world, entity, args, true);
}

/** Removes components and pairs from a living entity. `reset` is for the remove hooks. */
export function removeAll(world: WorldState, entity: Handle, args: readonly unknown[], reset: boolean): void {
  if (args.length > 1) for (const arg of args) checkHoldable(world, arg, 'remove');
  let attempt: Attempt | undefined;
  for (let i = 0; i < args.length; i++) attempt = removeTerm(world, entity, args[i], reset, attempt);
  attempt?.finish();
}

/** Removes a component or pairs from an entity. Makes an attempt only if it has listeners to call. */
export function removeTerm(
  world: WorldState,
  entity: Handle,
  term: unknown,
  reset: boolean,
  attempt: Attempt | undefined,
): Attempt | undefined {
  const definition = definitionOf(term);
  if (definition === undefined || definition.isRelation)
    return removePairs(world, entity, term, reset, attempt);
  const store = heldStore(world, entity, definition);
  if (store === undefined) return attempt;
  if (!definition.isPrefab) return removeOne(world, store, entity, undefined, reset, attempt);

  let latest = attempt;
  for (const tag of tagsGoingWith(world, entity.entityId, definition)) {
    const held = heldStore(world, entity, tag);
    if (held !== undefined) latest = removeOne(world, held, entity, undefined, reset, latest);
  }
  return latest;
}

function removePairs(
  world: WorldState,
  entity: Handle,
  term: unknown,
  reset: boolean,
  attempt: Attempt | undefined,
): Attempt | undefined {
  const definition = definitionOf(term);
  const pair = definition === undefined ? asPair(term, 'remove') : undefined;
  const store = heldStore(world, entity, definition ?? pair!.relation[$definition]);
  if (pair !== undefined && isConcrete(pair)) {
    const target = world.idOf(pair.target, 'a target');
    if (store === undefined || target === NO_ID) return attempt;
    return removeOne(world, store, entity, world.handleOf(target), reset, attempt);
  }
  if (store === undefined) return attempt;
  let latest = attempt;
  for (const target of pair ? matchingTargets(world, entity, pair) : targetsOf(world, entity, term)) {
    if (entity[$alive] && target[$alive]) latest = removeOne(world, store, entity, target, reset, latest);
  }
  return latest;
}

function removeOne(
  world: WorldState,
  store: Store,
  entity: Handle,
  target: Handle | undefined,
  reset: boolean,
  earlier: Attempt | undefined,
): Attempt | undefined {
  if (!store.isHooked) {
    removeSilently(world, store, entity, target);
    if (world.queries.observed === 0) return earlier;
  }
  const attempt = earlier ?? new Attempt();
  const removal = store.isHooked ? announceRemoval(world, store, entity, target, attempt, reset) : undefined;
  if (removal !== undefined) concludeRemoval(world, removal);
  notify(world, attempt);
  return attempt;
}
