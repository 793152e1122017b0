import { NO_ID } from '../engine/constants.js';
import type { Addition } from '../state/addition.js';
import type { PendingEvent } from '../state/event-channel.js';
import { deadEntity, type WorldState } from '../state/world-state.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $alive } from '../types/symbols.js';
import { DeferredError } from '../util/deferred-error.js';
import { isHeld, toAddition } from './additions.js';
import { commit, commitSpawn, fill } from './commit.js';
import { usedStore } from './fast-path.js';
import { endlessListeners, finish, MAX_ROUNDS, notify } from './notify.js';
import { expandPrefabs } from './prefab-expansion.js';
import { announceRemoval, finishRemoval, settlePrefabTags, type Removal } from './remove.js';
import { reserveFor } from './reserve.js';

// An add has four stages: check the arguments, run the factories, reserve memory, commit. Whatever can stop it
// comes before the commit, and add listeners come after it, so nobody sees a half-built entity. `overrun` is the
// error for a `fixed` trait that had to grow, which is thrown once the add is complete.

/** Checks the arguments and unfolds the prefabs among them. It reuses `args`, which the caller must own. */
export function toAdditions(world: WorldState, args: unknown[], caller: string): Addition[] {
  const { epoch } = world;
  const additions = args as Addition[];
  let hasPrefab = false;
  for (let i = 0; i < args.length; i++) {
    additions[i] = toAddition(world, args[i], caller);
    hasPrefab ||= additions[i].store.definition.kind === 'prefab';
  }
  const all = hasPrefab ? expandPrefabs(world, additions, caller) : additions;
  if (world.epoch !== epoch) registerAgain(world, all);
  return all;
}

/** The first two stages of an add. */
export function prepare(world: WorldState, args: unknown[], caller: string, entity?: EntityRef): Addition[] {
  const additions = toAdditions(world, args, caller);
  for (let i = 0; i < additions.length; i++) {
    if (additions[i].needsFactory) return runFactories(world, additions, entity);
  }
  return additions;
}

/** The additions, each with the values that one entity gets. */
export function runFactories(
  world: WorldState,
  additions: readonly Addition[],
  entity: EntityRef | undefined,
): Addition[] {
  const { epoch } = world;
  const made = new Array<Addition>(additions.length);
  let count = 0;
  for (let i = 0; i < additions.length; i++) {
    const isNeedless =
      additions[i].needsFactory && entity?.[$alive] && staysHeld(world, entity, additions, i);
    if (!isNeedless) made[count++] = additions[i].made();
  }
  if (count < made.length) made.length = count;
  if (world.epoch !== epoch) registerAgain(world, made);
  return made;
}

/** For after a factory has reset the world, which forgets the stores in use. */
export function registerAgain(world: WorldState, additions: readonly Addition[]): void {
  for (const { store, descendants = [] } of additions) {
    world.storeOf(store.definition);
    for (const { components, tags } of descendants) registerAgain(world, [...components, ...tags]);
  }
}

/** Whether the entity already has what an addition gives, so that its factory need not run and it is left out. */
function staysHeld(
  world: WorldState,
  entity: EntityRef,
  additions: readonly Addition[],
  index: number,
): boolean {
  const { store } = additions[index];
  // An earlier target of the same exclusive relation would replace the pair that the entity has now.
  const isContested = store.isExclusive && additions.some((other, i) => i < index && other.store === store);
  return !isContested && isHeld(world, entity.entityId, additions[index]);
}

/** The general path of `world.spawn`, which returns a handle, and of `addEntity`, which returns an id and makes none. */
export function spawn(
  world: WorldState,
  caller: 'spawn' | 'addEntity',
  ...args: unknown[]
): EntityRef | number {
  const additions = prepare(world, args, caller);
  const engine = world.running();
  const id = engine.reserveEntities(1);
  const overrun = reserveFor(world, additions, 1, id, 1);
  const generation = engine.spawn();
  world.forgetHandle(id);
  const entity = caller === 'spawn' ? world.adopt(id, generation) : id;
  finish(world, commit(world, id, additions, commitSpawn(world, id, undefined)), overrun);
  return entity;
}

/** `entity.add`. */
export function addTo(world: WorldState, entity: EntityRef, ...args: unknown[]): void {
  if (!entity[$alive]) throw deadEntity(entity, 'given a trait', args[0]);
  const id = entity.entityId;
  const store = args.length === 1 ? usedStore(world, args[0]) : undefined;
  if (store === undefined || !store.hasNoFactory || id >= store.limit) {
    addPrepared(world, entity, prepare(world, args, 'add', entity));
  } else if (world.engine!.add(store.index, id)) {
    // One trait with its defaults has nothing to check, make or reserve.
    finish(world, fill(id, id, store.bare, undefined));
  }
}

/** The last two stages of an add. */
export function addPrepared(world: WorldState, entity: EntityRef, additions: Addition[]): void {
  if (!entity[$alive]) throw deadEntity(entity, 'given a trait');
  const overrun = reserveFor(world, additions, 1, entity.entityId, 0);
  if (mayReplaceTarget(additions)) replaceTargets(world, entity, additions, new DeferredError(overrun));
  else finish(world, commit(world, entity.entityId, additions, undefined), overrun);
}

/** Whether an addition could replace a target that listeners must hear of first. */
export function mayReplaceTarget(additions: readonly Addition[]): boolean {
  for (let i = 0; i < additions.length; i++) {
    const { store } = additions[i];
    if (store.hasListeners && store.isExclusive) return true;
  }
  return false;
}

/** The old pair is announced but goes only with the commit, so queries never see the entity without one. */
function replaceTargets(
  world: WorldState,
  entity: EntityRef,
  additions: Addition[],
  errors: DeferredError,
): void {
  const removals: Removal[] = [];
  let rounds = 0;
  while (announceReplaced(world, entity, additions, removals, errors)) {
    if (++rounds < MAX_ROUNDS) continue;
    errors.fail(endlessListeners('replacing a target'));
    break;
  }

  let events: PendingEvent[] | undefined;
  let committed: Addition[] = [];
  if (entity[$alive]) {
    const possible = additions.filter(({ target }) => target === undefined || target[$alive]);
    errors.run(() => {
      reserveFor(world, possible, 1, entity.entityId, 0);
      events = commit(world, entity.entityId, possible, undefined);
      committed = possible;
    });
  }
  // Where the commit gave the relation another target, the old pair is gone already, or was named again and must stay.
  for (const removal of removals) {
    const { store, event } = removal;
    if (committed.some((it) => it.store === store && it.target !== event.target)) event.close();
    else finishRemoval(world, removal);
  }
  notify(world, errors, events);
  if (entity[$alive] && committed.some(({ store }) => store.definition.kind === 'prefab'))
    settlePrefabTags(world, entity, errors);
  errors.finish();
}

/** Returns whether it called listeners, which may have given the entity yet another target. */
function announceReplaced(
  world: WorldState,
  entity: EntityRef,
  additions: readonly Addition[],
  removals: Removal[],
  errors: DeferredError,
): boolean {
  const before = removals.length;
  for (const { store, target } of additions) {
    if (!store.isExclusive || !entity[$alive] || !target![$alive]) continue;
    const old = store.firstTarget(entity.entityId);
    if (old === NO_ID || old === target!.entityId) continue;
    const oldTarget = world.handleOf(old);
    const open = store.channel.pendingRemoval(entity.entityId, entity, oldTarget);
    if (removals.some((removal) => removal.event === open)) continue;
    removals.push(announceRemoval(world, store, entity, oldTarget, errors)!);
  }
  return removals.length > before;
}
