import { NO_ID } from '../../../core/engine/constants.js';
import type { Definition, WorldState } from '../../../core/extension.js';
import { existingStore } from './components.js';
import { selectIds, type Term } from './filter.js';
import { IdSet, lastAtMost } from './id-set.js';
import type { Steps } from './scan.js';

const STEP_IDS = 4096;
const NOT_SHOWN = -1;

/**
 * A copy of the tree along one relation: the entities that match, and their ancestors. An entity's parent is its
 * first target, and a cycle is cut at one place. The engine's own lists of sources cannot be read a slice at a time.
 */
export class Hierarchy {
  readonly matches = new IdSet();
  /** Stands for the parent of the entities that have none. It is above every id. */
  root = 0;
  #parents = new Int32Array(0);
  /** The children of `id` are at `starts[id]` up to `starts[id + 1]` of `children`, in ascending order. */
  #starts = new Int32Array(0);
  #children = new Int32Array(0);

  /** Gives -1 for an entity that is not in the tree. */
  parentOf(id: number): number {
    return id < this.root ? this.#parents[id] : NOT_SHOWN;
  }

  childCount(id: number): number {
    return this.#starts[id + 1] - this.#starts[id];
  }

  childAt(id: number, position: number): number {
    return this.#children[this.#starts[id] + position];
  }

  /** Where an entity of the tree stands among its siblings. */
  positionOf(id: number): number {
    const parent = this.#parents[id];
    return lastAtMost(this.childCount(parent), (position) => this.childAt(parent, position), id);
  }

  *fill(world: WorldState, relation: Definition, terms: readonly Term[]): Steps<this> {
    yield* selectIds(world, terms, this.matches);
    const size = (this.root = this.matches.words.length * 32);
    if (this.#parents.length !== size) {
      this.#parents = new Int32Array(size);
      this.#children = new Int32Array(size);
      this.#starts = new Int32Array(size + 3);
    }
    const [parents, starts, children] = [this.#parents, this.#starts, this.#children];
    yield* inStretches(size + 3, (from, to) => {
      parents.fill(NOT_SHOWN, from, to);
      starts.fill(0, from, to);
    });
    const climb = { start: 0, node: 0 };
    while (this.#findParents(world, relation, climb)) yield;
    // A counting sort. The counts lie two places on, so that placing the children moves each start to its own place.
    yield* inStretches(size + 2, (from, to) => {
      for (let i = from; i < to; i++) starts[i + 1] += starts[i];
    });
    yield* inStretches(size, (from, to) => {
      for (let id = from; id < to; id++)
        if (parents[id] !== NOT_SHOWN) children[starts[parents[id] + 1]++] = id;
    });
    return this;
  }

  /** Climbs from each match to an entity that is known already, for one step. Returns whether there is more to do. */
  #findParents(world: WorldState, relation: Definition, climb: { start: number; node: number }): boolean {
    const store = existingStore(world, relation);
    const { root, matches } = this;
    // Until the sort, `children` notes the climb that reached each entity. One that meets itself is in a cycle.
    const [parents, starts, reachedFrom] = [this.#parents, this.#starts, this.#children];
    let { start, node } = climb;
    for (let turn = 0; turn < STEP_IDS && start < root; turn++) {
      if (node === root || parents[node] !== NOT_SHOWN || !matches.has(start)) {
        node = ++start;
        continue;
      }
      const target = store === undefined ? NO_ID : store.firstTarget(node);
      const isRoot = target === NO_ID || target >= root || target === node;
      const parent =
        isRoot || (parents[target] !== NOT_SHOWN && reachedFrom[target] === start) ? root : target;
      parents[node] = parent;
      reachedFrom[node] = start;
      starts[parent + 2]++;
      node = parent;
    }
    climb.start = start;
    climb.node = node;
    return start < root;
  }
}

function* inStretches(length: number, work: (from: number, to: number) => void): Steps<void> {
  for (let from = 0; from < length; from += STEP_IDS) {
    work(from, Math.min(from + STEP_IDS, length));
    yield;
  }
}
