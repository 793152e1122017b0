import { Attempt } from '../base/attempt.js';
import { Sweep } from '../engine/kernel.js';
import { reportChange } from '../operation/change.js';
import type { LiveQuery } from '../state/live-query.js';
import { notify } from '../state/notify.js';
import type { QueryCache } from '../state/query-cache.js';
import type { Store } from '../state/store.js';
import type { WorldState } from '../state/world-state.js';
import type { Blueprint } from './blueprint.js';

/** For each world, how to free each of its sweeps. These keep no kernel from being collected. */
const releases = new WeakMap<WorldState, Set<() => void>>();

function releasesOf(world: WorldState): Set<() => void> {
  let own = releases.get(world);
  if (own === undefined) {
    const made = (own = new Set());
    releases.set(world, made);
    world.restartListeners.add(() => made.forEach((release) => release()));
  }
  return own;
}

/** One kernel in one world, until that is reset or the query's target dies. */
export class Binding {
  readonly world: WorldState;
  readonly query: LiveQuery;
  readonly sweep: Sweep;
  readonly #queries: QueryCache;
  readonly #written: readonly Store[];
  readonly #firstChangeFlag: number;

  constructor(world: WorldState, query: LiveQuery, blueprint: Blueprint, uniformCount: number) {
    const columns = blueprint.columns.flatMap(({ definition, position }) => [
      world.storeOf(definition).index,
      position,
    ]);
    this.world = world;
    this.query = query;
    this.#queries = world.queries;
    this.#written = blueprint.written.map((definition) => world.storeOf(definition));
    this.#firstChangeFlag = blueprint.firstChangeFlag;
    const valueCount = uniformCount + blueprint.resultCount;
    this.sweep = new Sweep(world.running(), query.index, columns, valueCount, releasesOf(world));
  }

  get isCurrent(): boolean {
    return this.#queries === this.world.queries && !this.sweep.isFreed;
  }

  /** Whether anything would hear of a change to a trait that the kernel writes. */
  hasFollowers(reportsAll: boolean): boolean {
    const written = this.#written;
    for (let i = 0; i < written.length; i++) if (this.#isFollowed(written[i], reportsAll)) return true;
    return false;
  }

  #isFollowed(store: Store, reportsAll: boolean): boolean {
    if (store.changeListeners.size > 0) return true;
    return this.world.tracksChanges && (reportsAll || store.definition.isChangeTracked);
  }

  /** After a run that flagged its changes. All are read before a listener can run the kernel again. */
  reportChanges(reportsAll: boolean): void {
    const { world, sweep } = this;
    const heard = this.#written.flatMap((store, i) => {
      const flag = this.#firstChangeFlag + i;
      if (store.changeListeners.size > 0)
        return { store, entities: world.listedHandles(sweep.listFlagged(flag)) };
      if (this.#isFollowed(store, reportsAll)) sweep.markChanged(flag, store.index);
      return [];
    });
    const attempt = new Attempt();
    notify(world, attempt);
    for (const { store, entities } of heard) {
      for (const entity of entities) reportChange(world, store, entity, undefined, attempt);
    }
    attempt.finish();
  }
}
