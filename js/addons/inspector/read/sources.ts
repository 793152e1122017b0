import type { Definition, WorldState } from '../../../core/extension.js';
import { existingStore, storesOf } from './components.js';
import { selectIds } from './filter.js';
import { IdSet } from './id-set.js';
import type { Pass } from './scan.js';

const LISTED_SOURCES = 8;

export interface Sources {
  /** The lowest few. */
  readonly ids: readonly number[];
  readonly count: number;
}

/** The relations in which an entity may be a target. The version is 0 for one that never was. */
export function relationsTo(world: WorldState, target: number): Definition[] {
  return storesOf(world)
    .filter((store) => store.isRelation && world.running().sourcesVersion(store.index, target) !== 0)
    .map((store) => store.definition);
}

/** Finds the sources of one target, and looks again only once they have changed. */
export function sourcesPass(world: WorldState, definition: Definition, target: number): Pass<Sources> {
  const found = new IdSet();
  let known: string | undefined;
  return function* () {
    const store = existingStore(world, definition);
    const version = `${world.epoch} ${store && world.running().sourcesVersion(store.index, target)}`;
    if (version !== known) yield* selectIds(world, [{ mode: 'with', definition, target }], found);
    known = version;
    return { ids: found.first(LISTED_SOURCES), count: found.count };
  };
}
