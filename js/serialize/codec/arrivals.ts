// The wrapper's part of a commit: handles, the values that JavaScript holds, and then the listeners.

import type { Attempt } from '../../base/attempt.js';
import { $alive } from '../../base/symbols.js';
import { NO_ID } from '../../engine/constants.js';
import { PlanList, type Edges } from '../../engine/snapshot/plan.js';
import type { Handle } from '../../entity/handle.js';
import { reportChange } from '../../operation/change.js';
import { commitSpawn } from '../../operation/commit.js';
import { deliverAll, type Notice } from '../../state/signals.js';
import type { Store } from '../../state/store.js';
import type { WorldState } from '../../state/world-state.js';
import type { Batch } from './batch.js';
import type { Batches, Reading } from './decode.js';
import { inHookOrder } from './departures.js';
import { rowAt, type Place } from './slots.js';

/** Something to do that runs a user's code, and so holds on to handles: an id could be reused meanwhile. */
type Chore = () => void;

/** Follows the engine's commit. It runs a user's code only once the world is whole. */
export function arrive(reading: Reading, batches: Batches, attempt: Attempt): void {
  const { world, plan, parts } = reading;
  const notices = spawnNotices(reading);
  const ordered = inHookOrder(parts);
  for (const { index, store } of ordered)
    fill(world, store, plan.list(index, PlanList.arrivals), batches[index]);

  const beforeHooks: Chore[] = [];
  const afterHooks: Chore[] = [];
  const reports: Chore[] = [];
  for (const { index, store } of ordered) {
    const late = batches[index].find((batch) => batch?.slot.isLate);
    if (store.isHooked) postArrivals(world, store, plan.list(index, PlanList.arrivals), late, notices);
    // A hook may make the place that the value goes in, or write something of its own there.
    if (late !== undefined) setLater(late, store.hooks.arrivals.size > 0 ? afterHooks : beforeHooks);
    noteChanges(world, store, plan.list(index, PlanList.changes), batches[index], reports, attempt);
  }

  const all = world.queries.observed > 0 ? world.queries.withTransitions(notices)! : notices;
  for (const chore of beforeHooks) attempt.run(chore);
  if (afterHooks.length > 0) for (const notice of all) notice.prepare(attempt);
  for (const chore of afterHooks) attempt.run(chore);
  deliverAll(all, attempt);
  for (const chore of reports) chore();
}

function spawnNotices({ world, plan, newcomers }: Reading): Notice[] {
  const newborn = plan.newborn();
  const notices: Notice[] = [];
  if (world.handles.length > 1) for (let i = 1; i < newborn.length; i += 2) world.forgetHandle(newborn[i]);
  newcomers.install();
  if (world.isLifecycleHooked)
    for (let i = 1; i < newborn.length; i += 2) commitSpawn(world, newborn[i], notices);
  return notices;
}

function forEachRow(world: WorldState, store: Store, edges: Edges, visit: (place: Place) => void): void {
  const place: Place = { world, store, row: 0, source: 0, target: NO_ID };
  for (let i = 0; i < edges.length; i += 2) {
    place.source = edges[i];
    place.target = edges[i + 1];
    place.row = rowAt(place);
    visit(place);
  }
}

function targetAt({ world, target }: Place): Handle | undefined {
  return target === NO_ID ? undefined : world.handleOf(target);
}

function fill(world: WorldState, store: Store, arrivals: Edges, batches: Batches[number]): void {
  const { makeFor } = store.definition;
  if (store.hasArrays)
    forEachRow(world, store, arrivals, ({ row }) => store.initialise(row, makeFor?.(world.handleOf(row))));
  for (const batch of batches) {
    if (batch === undefined || batch.slot.isLate) continue;
    const { slot, place, values } = batch;
    for (let i = 0; i < values.length; i++) if (batch.seek(i)) slot.set(place, values[i]);
  }
}

/** An add hook gets the loaded value as its params. */
function postArrivals(
  world: WorldState,
  store: Store,
  arrivals: Edges,
  late: Batch | undefined,
  notices: Notice[],
): void {
  const hasHooks = store.hooks.arrivals.size > 0;
  const params = new Map<number, unknown>();
  if (hasHooks && late !== undefined) {
    late.values.forEach((value, i) => late.seek(i) && params.set(late.place.row, value));
  }
  forEachRow(world, store, arrivals, (place) => {
    const { row, source } = place;
    const detail = hasHooks && store.hasData ? store.read(row) : params.get(row);
    notices.push(store.signals.post(row, world.handleOf(source), targetAt(place), true, detail));
  });
}

function setLater(batch: Batch, chores: Chore[]): void {
  const { slot, place } = batch;
  batch.values.forEach((value, i) => {
    if (!batch.seek(i)) return;
    const entity = place.world.handleOf(place.source);
    const target = targetAt(place);
    chores.push(() => {
      if (entity[$alive] && target?.[$alive] !== false && batch.seek(i)) slot.set(place, value);
    });
  });
}

/** Reports each row once, however many of its fields have changed. */
function noteChanges(
  world: WorldState,
  store: Store,
  columnChanges: Edges,
  batches: Batches[number],
  reports: Chore[],
  attempt: Attempt,
): void {
  const hasListeners = store.changeListeners.size > 0;
  if (!hasListeners && !world.tracksChanges) return;
  const noted = new Set<number>();
  const note = (place: Place): void => {
    if (!hasListeners) return world.running().markChanged(store.index, place.source);
    if (noted.has(place.row)) return;
    noted.add(place.row);
    const [entity, target] = [world.handleOf(place.source), targetAt(place)];
    reports.push(() => reportChange(world, store, entity, target, attempt));
  };
  forEachRow(world, store, columnChanges, note);
  for (const batch of batches) for (const i of batch?.changes ?? []) if (batch!.seek(i)) note(batch!.place);
}
