import { definitionOf } from '../define/definition.js';
import { FIRST_TRACKER_ID, modifierOf, type Tracker } from '../define/modifiers.js';
import { isPair, nameIn, notATrait } from '../define/pair.js';
import { Event } from '../engine/constants.js';
import { trackerStarts } from '../state/query-tree.js';
import { runningWorlds } from '../state/registry.js';
import type { WorldState } from '../state/world-state.js';
import type { TrackingModifier } from '../types/query.js';
import { failure } from '../util/errors.js';

let nextId = FIRST_TRACKER_ID;

// A tracker reports what happened before its first query too, so events are recorded from the time that the
// first tracker of their kind is made.
const trackedEvents = new Set<Event>();

// Nothing can run the queries of a tracker that is gone, and they would collect destroyed entities for ever.
const abandoned = new FinalizationRegistry<number>((id) => {
  for (const world of runningWorlds()) world.queries.forgetTracker(id);
});

function startTracking(world: WorldState, event: Event): number {
  const tick = world.running().startTracking(event);
  world.tracksChanges ||= event === Event.changed;
  return tick;
}

/** Has a new world record the events that trackers follow. */
export function trackInNewWorld(world: WorldState): void {
  for (const event of trackedEvents) startTracking(world, event);
}

function createTracker<Name extends 'added' | 'removed' | 'changed'>(
  name: Name,
  event: Event,
): TrackingModifier<Name> {
  const tracker: Tracker = { id: nextId++, event };
  const type = `${name}-${tracker.id}`;
  const label = name[0].toUpperCase() + name.slice(1);
  for (const world of runningWorlds()) trackerStarts.of(world).set(tracker, startTracking(world, event));
  trackedEvents.add(event);
  abandoned.register(tracker, tracker.id);

  return (...terms) => {
    const modifier = modifierOf(type, tracker.id, terms, label, tracker);
    for (const term of terms) {
      const definition = definitionOf(term);
      if (definition === undefined) throw untrackable(term, label);
      if (event === Event.changed) definition.isChangeTracked = true;
    }
    return modifier as never;
  };
}

function untrackable(term: unknown, label: string): Error {
  if (!isPair(term)) return notATrait(term, label);
  const name = nameIn(term) ?? 'ChildOf';
  return failure(
    `${label} was given a pair. Pass the relation, and the pair beside it: ` +
      `query(${label}(${name}), ${name}(parent)).`,
    TypeError,
  );
}

/**
 * Makes a modifier that matches entities which have gained all the given traits since the query last ran.
 * Each modifier, and each query made with it, keeps its own place.
 *
 * @example
 * const Added = createAdded();
 * world.query(Added(Position));
 */
export function createAdded(): TrackingModifier<'added'> {
  return createTracker('added', Event.added);
}

/** As {@link createAdded}, for entities that have lost the traits. Destroyed entities are among them. */
export function createRemoved(): TrackingModifier<'removed'> {
  return createTracker('removed', Event.removed);
}

/** As {@link createAdded}, for entities whose traits were changed by `set`, `changed` or `updateEach`. */
export function createChanged(): TrackingModifier<'changed'> {
  return createTracker('changed', Event.changed);
}
