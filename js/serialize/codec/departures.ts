// What a message takes from a world. Listeners hear of it first, while the data is there, and may change anything.

import type { Attempt } from '../../base/attempt.js';
import { NO_ID, Reuse } from '../../engine/constants.js';
import { PlanList, type Edges } from '../../engine/snapshot/plan.js';
import type { Handle } from '../../entity/handle.js';
import { destroyListed } from '../../operation/destroy.js';
import { announceRemoval, concludeRemoval, type Removal } from '../../operation/remove.js';
import { notify } from '../../state/notify.js';
import type { Store } from '../../state/store.js';
import type { Reading } from './decode.js';

interface Loss {
  readonly store: Store;
  readonly entity: Handle;
  readonly target: Handle | undefined;
  /** Whether it must go before the doomed do. Any other goes with the commit, so that no query sees a gap. */
  readonly isCut: boolean;
}

export class Departures {
  /** Those that listeners have heard of, and that wait for the commit. */
  #announced: Removal[] = [];
  readonly #reading: Reading;
  readonly #attempt: Attempt;

  constructor(reading: Reading, attempt: Attempt) {
    this.#reading = reading;
    this.#attempt = attempt;
  }

  /** Takes the next step of a plan that has just been drawn. Returns false if there was none left. */
  step(): boolean {
    const { world, plan } = this.#reading;
    const losses = this.#unheardLosses();
    for (const { store, entity, target, isCut } of losses) {
      const removal = announceRemoval(world, store, entity, target, this.#attempt);
      if (removal === undefined) continue;
      if (isCut) concludeRemoval(world, removal);
      else this.#announced.push(removal);
    }
    if (losses.length > 0) return true;

    const doomed = plan.doomed();
    const count = doomed.length / 2;
    if (count === 0) return false;
    const list = world.running().list(count);
    for (let i = 0; i < count; i++) list[i] = doomed[i * 2];
    this.#attempt.run(() => destroyListed(world, count, Reuse.atOnce));
    return true;
  }

  /** For when the commit has removed what was announced. */
  close(): void {
    for (const { notice } of this.#announced.splice(0)) notice.close();
  }

  /** For when there will be no commit: what listeners have heard of must still happen. */
  conclude(): void {
    const { world } = this.#reading;
    for (const removal of this.#announced.splice(0)) concludeRemoval(world, removal);
    notify(world, this.#attempt);
  }

  #unheardLosses(): Loss[] {
    const { world, plan, parts } = this.#reading;
    const losses: Loss[] = [];
    const add = (store: Store, edges: Edges, isCut: boolean): void => {
      for (let i = 0; i < edges.length; i += 2) {
        const [id, targetId] = [edges[i], edges[i + 1]];
        const entity = world.handleOf(id);
        const target = targetId === NO_ID ? undefined : world.handleOf(targetId);
        const row = target === undefined ? id : store.rowOfPair(world.running(), id, targetId);
        if (isCut || !store.signals.departureOf(row, entity, target))
          losses.push({ store, entity, target, isCut });
      }
    };
    for (const { index, store } of inHookOrder(parts).reverse()) {
      if (store.definition.isRelation) add(store, plan.list(index, PlanList.cuts), true);
      if (store.isHooked) add(store, plan.list(index, PlanList.departures), false);
    }
    return losses;
  }
}

/** The parts that have a store, with prefabs last and each after its bases, as their add hooks run in a spawn. */
export function inHookOrder(parts: Reading['parts']): { index: number; store: Store }[] {
  const rank = ({ definition }: Store): number =>
    definition.isPrefab ? 1 + (definition.blueprint?.serial ?? 0) : 0;
  return parts
    .flatMap(({ index, store }) => (store === undefined ? [] : { index, store }))
    .sort((a, b) => rank(a.store) - rank(b.store));
}
