// The third stage of an add.

import type { EngineWorld } from '../engine/world.js';
import type { Addition } from '../state/addition.js';
import type { Store } from '../state/store.js';
import { deadEntity, type WorldState } from '../state/world-state.js';
import { $alive } from '../types/symbols.js';
import { childOfStore } from './additions.js';

/**
 * Makes room to give `additions` to `count` entities with ids up to `highest`, so that nothing can fail
 * halfway. `spawns` of them have yet to be spawned. If a fixed capacity is overrun, returns the error to throw
 * once all is done. `ids` names the entities, if they are several and alive.
 */
export function reserveFor(
  world: WorldState,
  additions: readonly Addition[],
  count: number,
  highest: number,
  spawns: number,
  ids?: Uint32Array,
): Error | undefined {
  const engine = world.running();
  let descendants = 0;
  for (let i = 0; i < additions.length; i++) descendants += (additions[i].descendants?.length ?? 0) * count;
  let overrun = reserveRows(engine, additions, count + descendants, highest);
  if (descendants > 0) {
    const error = reserveDescendants(
      world,
      additions,
      count,
      highest,
      spawns > 0 ? undefined : (ids ?? [highest]),
      descendants,
    );
    overrun ??= error;
  }
  if (world.queries.trackingRemovals > 0 && spawns + descendants > 0)
    world.queries.retainRemovedBeforeReuse(spawns + descendants);
  return overrun;
}

function reserveRows(
  engine: EngineWorld,
  additions: readonly Addition[],
  count: number,
  highest: number,
): Error | undefined {
  let overrun: Error | undefined;
  for (let i = 0; i < additions.length; i++) {
    const { store, target } = additions[i];
    if (highest >= store.limit) {
      const error = store.reserve(engine, highest);
      overrun ??= error;
    }
    if (target === undefined) continue;
    // A factory may have destroyed it since it was checked.
    if (!target[$alive]) throw deadEntity(target, 'used as a target', store.definition.held);
    store.reservePairs(engine, count * pairsOf(store, additions), Math.max(highest, target.entityId));
  }
  return overrun;
}

function pairsOf(store: Store, additions: readonly Addition[]): number {
  // An upper bound does for one entity with many targets, where counting would take quadratic time.
  if (additions.length > 16) return additions.length;
  let pairs = 0;
  for (let i = 0; i < additions.length; i++) pairs += additions[i].store === store ? 1 : 0;
  return pairs;
}

/** For the entities that come with prefabs. Reserves of pairs do not add up, so each one is for all the entities. */
function reserveDescendants(
  world: WorldState,
  additions: readonly Addition[],
  roots: number,
  highestRoot: number,
  livingRoots: Iterable<number> | undefined,
  total: number,
): Error | undefined {
  const engine = world.running();
  const rootSpawns = livingRoots === undefined ? roots : 0;
  const highest = engine.reserveEntities(rootSpawns + total);
  const childOf = childOfStore(world);
  if (highest >= childOf.limit) childOf.reserve(engine, highest);
  childOf.reservePairs(engine, roots + total, Math.max(highest, highestRoot));
  let overrun: Error | undefined;
  let spawns = rootSpawns;
  let nextIds: Int32Array | undefined;
  for (const { store, descendants } of additions) {
    if (descendants === undefined) continue;
    // An entity that has the prefab already gets no descendants.
    let gaining = roots;
    for (const id of livingRoots ?? []) gaining -= Number(store.has(id));
    const end = spawns + gaining * descendants.length;
    for (let i = 0; i < descendants.length && gaining > 0; i++) {
      const { components, tags } = descendants[i];
      // A fixed capacity must not be overrun on account of ids that others will get.
      let own = highest;
      if (components.some(isFixed)) {
        nextIds ??= engine.nextIds(rootSpawns + total);
        own = 0;
        for (let at = spawns + i; at < end; at += descendants.length) own = Math.max(own, nextIds[at]);
      }
      reserveRows(engine, tags, roots + total, highest);
      const error = reserveRows(engine, components, roots + total, own);
      overrun ??= error;
    }
    spawns = end;
  }
  return overrun;
}

function isFixed({ store }: Addition): boolean {
  return store.definition.storage.isFixed;
}
