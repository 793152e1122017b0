import { ALONE, ID_MASK, NO_ID, PART_WORDS, WORLD_ENTITY, type Reuse } from '../engine/world.js';
import type { Handle } from '../entity/handle.js';
import { $alive, $die } from '../symbols.js';
import { Attempt } from './attempt.js';
import { endlessListeners, MAX_ROUNDS, notify } from './notify.js';
import { announceRemoval, concludeRemoval } from './remove.js';
import { deadEntity, type WorldState } from './state.js';
import type { Store } from './store.js';

// The engine destroys entities and follows cascades by itself. It stops short only of an entity that
// listeners must hear of. Such an entity waits here, loses its watched parts, and then goes back to the engine.

/** `entity.destroy`. */
export function destroyOne(world: WorldState, entity: Handle, reuse: Reuse): void {
  if (!entity[$alive]) throw deadEntity(entity, 'destroyed');
  const id = entity.entityId;
  const engine = world.running();
  const listed = engine.destroyOne(id, reuse);
  if (listed === ALONE && id !== WORLD_ENTITY && world.queries.observed === 0) entity[$die]();
  else conclude(world, listed === ALONE ? 1 : listed, reuse);
}

/** Destroys the first `count` ids on the engine's list, which must be alive. */
export function destroyListed(world: WorldState, count: number, reuse: Reuse): void {
  conclude(world, world.running().destroy(count, reuse), reuse);
}

function conclude(world: WorldState, listed: number, reuse: Reuse): void {
  const attempt = new Attempt();
  const waiting: Handle[] = [];
  settle(world, listed, waiting, attempt);
  for (let entity = waiting.pop(); entity !== undefined; entity = waiting.pop()) {
    // A listener may have got there first.
    if (!entity[$alive] || world.running().isLeaving(entity.entityId)) continue;
    world.running().beginDestroy(entity.entityId);
    attempt.run(() => announceDestroy(world, entity, waiting, attempt));
    if (entity[$alive])
      settle(world, world.running().finishDestroy(entity.entityId, reuse), waiting, attempt);
  }
  attempt.finish();
}

/** Reads what the engine has listed: kills the handles of the dead, and queues the rest in their order. */
function settle(world: WorldState, listed: number, waiting: Handle[], attempt: Attempt): void {
  const ids = world.running().list(listed);
  const { handles } = world;
  for (let i = listed - 1; i >= 0; i--) {
    const id = ids[i];
    if (id < 0) waiting.push(world.handleOf(id & ID_MASK));
    else if (id !== WORLD_ENTITY && id < handles.length) handles[id]?.[$die]();
  }
  if (world.queries.observed > 0) notify(world, attempt);
}

interface Part {
  readonly store: Store;
  readonly source: Handle;
  readonly target: Handle | undefined;
  /** The entity that is destroyed along with this pair. */
  readonly dependent: Handle | undefined;
}

function planParts(world: WorldState, entity: Handle): Part[] {
  const engine = world.running();
  const words = engine.planDestroy(entity.entityId) * PART_WORDS;
  const plan = engine.list(words);
  const handleAt = (word: number): Handle | undefined =>
    plan[word] === NO_ID ? undefined : world.handleOf(plan[word]);
  const parts: Part[] = [];
  for (let i = 0; i < words; i += PART_WORDS) {
    const store = world.storesByComponent[plan[i]];
    parts.push({ store, source: handleAt(i + 1)!, target: handleAt(i + 2), dependent: handleAt(i + 3) });
  }
  return parts;
}

/** Every remove hook runs before anything is removed, so each can read all of the entity. */
function announceDestroy(world: WorldState, entity: Handle, waiting: Handle[], attempt: Attempt): void {
  if (world.isLifecycleHooked && entity.entityId !== WORLD_ENTITY) {
    world.lifecycle.announceDeparture(entity.entityId, entity, undefined, attempt).close();
  }
  for (let round = 0; entity[$alive]; round++) {
    const parts = planParts(world, entity);
    if (parts.length === 0) return;
    if (round === MAX_ROUNDS) throw endlessListeners(`destroying entity ${entity.entityId}`);

    const removals = parts.map(({ store, source, target }) =>
      announceRemoval(world, store, source, target, attempt),
    );
    const dependents: Handle[] = [];
    removals.forEach((removal, i) => {
      if (removal === undefined || !concludeRemoval(world, removal)) return;
      const { dependent } = parts[i];
      if (dependent !== undefined) dependents.push(dependent);
      if (world.queries.observed > 0) notify(world, attempt);
    });
    while (dependents.length > 0) waiting.push(dependents.pop()!);
  }
}
