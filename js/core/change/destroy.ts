import { INSTANCE } from '../define/is-a.js';
import {
  DESTROYED_ALONE,
  EXCLUDED_COMPONENT,
  ID_FLAG,
  NO_ID,
  WATCHED_WORDS,
  WORLD_ENTITY,
  type Reuse,
} from '../engine/constants.js';
import { batch, closeBatch } from '../state/batch.js';
import type { PendingEvent } from '../state/event-channel.js';
import type { Store } from '../state/store.js';
import type { WorldState } from '../state/world-state.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $alive } from '../types/symbols.js';
import { DeferredError } from '../util/deferred-error.js';
import { endlessListeners, MAX_ROUNDS, notify } from './notify.js';
import { hookRank } from './prefab-tags.js';
import { announceRemoval, finishRemoval, type Removal } from './remove.js';

// The engine destroys entities and follows cascades by itself. It stops short only of an entity that
// listeners must hear of. Such an entity waits here, loses its watched components, and then goes back to the engine.

/** Destroys a living entity. Returns true if nothing is left to do but to kill its handle, if it has one. */
export function destroyId(world: WorldState, id: number, reuse: Reuse): boolean {
  const listed = world.engine!.destroyOne(id, reuse);
  if (listed === DESTROYED_ALONE) return true;
  destroyWatched(world, listed, reuse);
  return false;
}

/** Destroys the first `count` ids on the engine's list, which must be alive. */
export function destroyListed(world: WorldState, count: number, reuse: Reuse): void {
  destroyWatched(world, world.running().destroy(count, reuse), reuse);
}

/**
 * For a listener that needs entities gone at once: finishes the innermost destroy of one of `ids` that is waiting
 * for its listeners. Returns false if there is none.
 */
export function finishDestroys(world: WorldState, ids: Int32Array): boolean {
  const pending = world.destroys.findLast(({ entity }) => entity[$alive] && ids.includes(entity.entityId));
  if (pending !== undefined) destroyWatched(world, 0, pending.reuse, pending.entity);
  return pending !== undefined;
}

function destroyWatched(world: WorldState, listed: number, reuse: Reuse, leaving?: EntityRef): void {
  const errors = new DeferredError();
  const waiting: EntityRef[] = [];
  if (leaving === undefined) readDestroyed(world, listed, waiting, errors);
  for (let entity = leaving ?? waiting.pop(); entity !== undefined; entity = waiting.pop()) {
    // A listener may have got there first.
    if (!entity[$alive] || (entity !== leaving && world.running().isLeaving(entity.entityId))) continue;
    world.running().beginDestroy(entity.entityId);
    batch.isOpen ||= waiting.length > 0;
    world.destroys.push({ entity, reuse });
    // It stays open, so that a listener which finishes this destroy does not announce it again.
    const event =
      world.hasLifecycleListeners && entity.entityId !== WORLD_ENTITY
        ? world.lifecycle.announceRemove(entity.entityId, entity, undefined, errors)
        : undefined;
    try {
      announceDestroy(world, entity, waiting, errors);
    } catch (error) {
      errors.fail(error);
    }
    event?.close();
    world.destroys.pop();
    if (entity[$alive])
      readDestroyed(world, world.running().finishDestroy(entity.entityId, reuse), waiting, errors);
  }
  closeBatch();
  errors.finish();
}

/** Reads what the engine has listed: kills the handles of the dead, and queues the rest in their order. */
function readDestroyed(world: WorldState, listed: number, waiting: EntityRef[], errors: DeferredError): void {
  const engine = world.running();
  const ids = engine.list(listed);
  const { length } = world.handles;
  // Bulk work makes no handles, and then there is nothing to read unless an id is flagged.
  const unread = listed > 64 && engine.lowestListed(listed) >= length ? 0 : listed;
  for (let i = unread - 1; i >= 0; i--) {
    const id = ids[i];
    if (id >= length) continue;
    if (id < 0) waiting.push(world.handleOf(id & ~ID_FLAG));
    else if (id !== WORLD_ENTITY) world.killHandle(id);
  }
  notify(world, errors);
}

interface WatchedComponent {
  readonly store: Store;
  readonly source: EntityRef;
  readonly target: EntityRef | undefined;
  /** The entity that is destroyed along with this pair. */
  readonly dependent: EntityRef | undefined;
  removal: Removal | undefined;
}

function listWatched(world: WorldState, entity: EntityRef): WatchedComponent[] {
  const engine = world.running();
  const watched: WatchedComponent[] = [];
  for (let isFull = true; isFull;) {
    const words = engine.listWatched(entity.entityId, watched.length) * WATCHED_WORDS;
    const list = engine.list(words);
    for (let at = 0; at < words; at += WATCHED_WORDS) {
      watched.push({
        store: world.storesByComponent[list[at]],
        source: world.handleOf(list[at + 1]),
        target: list[at + 2] === NO_ID ? undefined : world.handleOf(list[at + 2]),
        dependent: list[at + 3] === NO_ID ? undefined : world.handleOf(list[at + 3]),
        removal: undefined,
      });
    }
    isFull = words + WATCHED_WORDS > list.length;
  }
  // A prefab's hooks go first, heirs ahead of bases, while its components' hooks have yet to clear their data.
  const rank = ({ store }: WatchedComponent): number => (store.definition === INSTANCE ? 0 : hookRank(store));
  return watched.length > 1 && watched.some(rank) ? watched.sort((a, b) => rank(b) - rank(a)) : watched;
}

/** Every remove hook runs before anything is removed, so each can read all of the entity. */
function announceDestroy(
  world: WorldState,
  entity: EntityRef,
  waiting: EntityRef[],
  errors: DeferredError,
): void {
  // The engine removes IsExcluded itself, since it must see that to hide the death from Removed.
  let exclusion: PendingEvent | undefined;
  for (let round = 0; entity[$alive]; round++) {
    const watched = listWatched(world, entity);
    const isAnnounced =
      watched.length === 1 && exclusion?.isOpen && watched[0].store.index === EXCLUDED_COMPONENT;
    if (watched.length === 0 || isAnnounced) break;
    if (round === MAX_ROUNDS) throw endlessListeners(`destroying entity ${entity.entityId}`);

    for (const item of watched)
      item.removal = announceRemoval(world, item.store, item.source, item.target, errors);
    const dependents: EntityRef[] = [];
    for (const { store, removal, dependent } of watched) {
      if (removal === undefined) continue;
      if (store.index === EXCLUDED_COMPONENT) {
        exclusion = removal.event;
      } else if (finishRemoval(world, removal)) {
        if (dependent !== undefined) dependents.push(dependent);
        notify(world, errors);
      }
    }
    if (dependents.length > 1 && hasSeveralCascades(watched))
      dependents.sort((a, b) => a.entityId - b.entityId);
    while (dependents.length > 0) waiting.push(dependents.pop()!);
  }
  exclusion?.close();
}

/** Whether dependents must be sorted: relations come in this world's order of first use, which a restore does not keep. */
function hasSeveralCascades(watched: readonly WatchedComponent[]): boolean {
  const first = watched.find(({ dependent }) => dependent !== undefined)?.store;
  return watched.some(({ store, dependent }) => dependent !== undefined && store !== first);
}
