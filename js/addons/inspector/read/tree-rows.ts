import type { Hierarchy } from './hierarchy.js';
import { lastAtMost } from './id-set.js';

/** Siblings on neighbouring rows. Each run but a parent's last ends with an open entity. */
interface Run {
  readonly parent: number;
  readonly from: number;
  readonly to: number;
  readonly level: number;
  readonly firstRow: number;
}

export interface TreeRow {
  readonly id: number;
  /** A root is at level 1. */
  readonly level: number;
  /** Among its siblings, from 0. */
  readonly position: number;
  readonly siblings: number;
  readonly children: number;
}

/** The rows of a tree in which some entities are open. Its cost depends on how many are, and not on the rows. */
export class TreeRows {
  count = 0;
  readonly #tree: Hierarchy;
  readonly #runs: Run[] = [];

  constructor(tree: Hierarchy, open: ReadonlySet<number>) {
    this.#tree = tree;
    // By parent, the positions of its open children, the first at the end.
    const stops = new Map<number, number[]>();
    for (const id of [...open].sort((a, b) => b - a)) {
      const parent = tree.parentOf(id);
      if (parent < 0) continue;
      if (!stops.has(parent)) stops.set(parent, []);
      stops.get(parent)!.push(tree.positionOf(id));
    }
    const path = [{ parent: tree.root, from: 0 }];
    while (path.length > 0) {
      const top = path.at(-1)!;
      const { parent, from } = top;
      const stop = stops.get(parent)?.pop();
      const to = (top.from = stop === undefined ? tree.childCount(parent) : stop + 1);
      if (to > from) this.#runs.push({ parent, from, to, level: path.length, firstRow: this.count });
      this.count += to - from;
      if (stop === undefined) path.pop();
      else path.push({ parent: tree.childAt(parent, stop), from: 0 });
    }
  }

  at(index: number): TreeRow {
    const [runs, tree] = [this.#runs, this.#tree];
    const { parent, from, level, firstRow } = runs[lastAtMost(runs.length, (i) => runs[i].firstRow, index)];
    const position = from + index - firstRow;
    const id = tree.childAt(parent, position);
    return { id, level, position, siblings: tree.childCount(parent), children: tree.childCount(id) };
  }

  /** Gives -1 for an entity that has no row. */
  indexOf(id: number): number {
    const parent = this.#tree.parentOf(id);
    if (parent < 0) return -1;
    const position = this.#tree.positionOf(id);
    const run = this.#runs.find((it) => it.parent === parent && position >= it.from && position < it.to);
    return run === undefined ? -1 : run.firstRow + position - run.from;
  }
}
