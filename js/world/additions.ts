import type { EngineWorld } from '../engine/world.js';
import type { Handle } from '../entity/handle.js';
import { asConcretePair, notATrait } from '../relation/pair.js';
import { $alive, $definition } from '../symbols.js';
import { definitionOf } from '../trait/definition.js';
import { deadEntity, type WorldState } from './state.js';
import type { Addition, Store } from './store.js';

/** Checks one argument of `caller`: a trait, a trait with values, or a pair. */
export function toAddition(world: WorldState, arg: unknown, caller: string): Addition {
  const definition = definitionOf(arg);
  if (definition !== undefined && !definition.isRelation) return world.storeOf(definition).bare;
  if (Array.isArray(arg)) {
    const configured = definitionOf(arg[0]);
    if (configured === undefined || configured.isRelation) throw notATrait(arg[0], caller);
    return checked(world.storeOf(configured), arg[1], undefined);
  }
  const pair = asConcretePair(arg, caller);
  const target = world.handleOf(world.livingId(pair.target, 'a target'));
  return checked(world.storeOf(pair.relation[$definition]), pair.params, target);
}

function checked(store: Store, params: unknown, target: Handle | undefined): Addition {
  const value = params ?? undefined;
  if (value !== undefined) store.check(value);
  return { store, value, target };
}

/** Whether a living entity already has what an addition would give it. */
export function isHeld(world: WorldState, id: number, { store, target }: Addition): boolean {
  if (!store.has(id)) return false;
  return target === undefined || store.rowOfPair(world.running(), id, target.entityId) >= 0;
}

/**
 * Makes room to give `additions` to `count` entities with ids up to `highest`, so that nothing can fail
 * halfway. If a fixed capacity is overrun, returns the error to throw once all is done.
 */
export function reserveFor(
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
    if (!target[$alive]) throw deadEntity(target, 'used as a target');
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
