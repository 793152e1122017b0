import type { WorldState } from '../../../core/extension.js';
import { existingStore, membersOf } from './components.js';
import { lowestId } from './id-set.js';
import { stepWordsFor, visitorOf, type NumericField } from './numeric-fields.js';
import type { Steps } from './scan.js';

const MOST_BINS = 40;
const LISTED_NANS = 12;

/** The numbers of one field. The range, the mean and the bins are of the finite ones. */
export class FieldSummary {
  finite = 0;
  infinite = 0;
  nans = 0;
  /** The first few entities that hold NaN. */
  readonly nanIds: number[] = [];
  min = Infinity;
  max = -Infinity;
  sum = 0;
  isWhole = true;
  /** Bin `i` has the values from `edges[i]` up to, but not with, `edges[i + 1]`. */
  readonly edges: readonly number[];
  readonly bins: number[];
  readonly #binsPerUnit: number;

  constructor(edges: readonly number[]) {
    this.edges = edges;
    this.bins = edges.slice(1).map(() => 0);
    this.#binsPerUnit = 1 / (edges[1] - edges[0]);
  }

  add(id: number, value: number): void {
    if (value !== value) {
      this.nans++;
      if (this.nanIds.length < LISTED_NANS && this.nanIds.at(-1) !== id) this.nanIds.push(id);
    } else if (value === Infinity || value === -Infinity) {
      this.infinite++;
    } else {
      this.finite++;
      this.sum += value;
      if (value < this.min) this.min = value;
      if (value > this.max) this.max = value;
      if (this.isWhole && !Number.isInteger(value)) this.isWhole = false;
      if (this.bins.length > 0) this.bins[this.#binOf(value)]++;
    }
  }

  /** A value that has left the range since the edges were chosen counts in the bin at that end. */
  #binOf(value: number): number {
    const { edges } = this;
    const last = edges.length - 2;
    let bin = Math.max(0, Math.min(last, Math.floor((value - edges[0]) * this.#binsPerUnit) || 0)) | 0;
    // The product is rounded, and the edges have the last word, as they do in a filter.
    while (bin > 0 && value < edges[bin]) bin--;
    while (bin < last && value >= edges[bin + 1]) bin++;
    return bin;
  }
}

/** Edges at round numbers, so that the axis stands still while the values move a little. */
function edgesFor({ finite, min, max, isWhole }: FieldSummary): number[] {
  if (finite === 0) return [];
  const size = Math.max(Math.abs(min), Math.abs(max));
  // Divided first, since the difference can overflow. The other bounds keep the edges apart.
  const spread = min === max ? size / 100 : max / MOST_BINS - min / MOST_BINS;
  const least = Math.max(spread, size * 1e-12, isWhole ? 1 : 1e-300);
  const exponent = Math.floor(Math.log10(least));
  const digit = [1, 2, 5].find((candidate) => candidate * 10 ** exponent >= least) ?? 10;
  // Parsed, since 3 * 0.1 is not 0.3.
  const edgeAt = (step: number): number => Number(`${step * digit}e${exponent}`);
  let step = Math.floor(min / edgeAt(1)) + 1;
  while (edgeAt(step) > min) step--;
  const edges = [edgeAt(step)];
  while (edges.at(-1)! <= max) edges.push(edgeAt(++step));
  return edges;
}

function addStretch(world: WorldState, field: NumericField, from: number, into: FieldSummary): boolean {
  const members = membersOf(existingStore(world, field.definition));
  const to = Math.min(from + stepWordsFor(field), members.length);
  let id = 0;
  const visit = visitorOf(world, field, (value) => into.add(id, value));
  for (let word = from; word < to; word++)
    for (let bits = members[word]; bits !== 0; bits &= bits - 1) visit((id = lowestId(word, bits)));
  return to < members.length;
}

function* addAll(world: WorldState, field: NumericField, into: FieldSummary): Steps<FieldSummary> {
  for (let from = 0; addStretch(world, field, from, into); from += stepWordsFor(field)) yield;
  return into;
}

/** Reads a field twice: first for its range, and then for the bins. A copy of a million values would take 8 MB. */
export function* summarise(world: WorldState, field: NumericField): Steps<FieldSummary> {
  const range = yield* addAll(world, field, new FieldSummary([]));
  yield;
  return yield* addAll(world, field, new FieldSummary(edgesFor(range)));
}
