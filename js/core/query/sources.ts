// The sources of one target, as `world.query(ChildOf(parent))` gives them.

import type { Pair } from '../define/pair.js';
import { ID_FLAG } from '../engine/constants.js';
import type { WorldState } from '../state/world-state.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $definition, $extras, $sources } from '../types/symbols.js';

/** With fewer sources than this, listing them costs less than keeping them. */
const KEPT_SOURCES = 4;

/** The visible sources of a pair, in a new array. Their target keeps a copy, which follows the engine's log of changes. */
export function sourcesOf(world: WorldState, pair: Pair): EntityRef[] {
  const { index } = world.storeOf(pair.relation[$definition]);
  const id = world.idOf(pair.target, pair.relation);
  if (id < 0) return [];
  const engine = world.engine!;
  const kept = id < world.handles.length ? world.handles[id]?.[$sources]?.[index] : undefined;
  if (kept?.exclusions === engine.exclusionsVersion()) {
    const changes = engine.listSourceChanges(index, id, kept.version);
    if (changes > 0) {
      applyChanges(world, kept.handles, changes);
      kept.version = engine.sourcesVersion(index, id);
    }
    if (changes >= 0) return kept.handles.slice();
  }
  const handles = world.listedHandles(engine.listVisibleSources(index, id));
  if (kept === undefined && handles.length < KEPT_SOURCES) return handles;
  (world.handleOf(id)[$extras].sources ??= {})[index] = {
    handles,
    version: engine.sourcesVersion(index, id),
    exclusions: engine.exclusionsVersion(),
  };
  return handles.slice();
}

/** Takes in the listed ids that are flagged, and drops the others. */
function applyChanges(world: WorldState, sorted: EntityRef[], count: number): void {
  const changes = world.engine!.list(count);
  for (let i = 0; i < count; i++) {
    const id = changes[i] & ~ID_FLAG;
    let low = 0;
    for (let high = sorted.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (sorted[middle].entityId < id) low = middle + 1;
      else high = middle;
    }
    const isKept = low < sorted.length && sorted[low].entityId === id;
    if (changes[i] >= 0) sorted.splice(low, isKept ? 1 : 0);
    else if (isKept) sorted[low] = world.handleOf(id);
    else sorted.splice(low, 0, world.handleOf(id));
  }
}
