/** A set keeps a running count for each block of this many words. */
export const BLOCK_WORDS = 32;

export function countBits(words: Int32Array, from: number, to: number): number {
  let count = 0;
  for (let i = from; i < to; i++) {
    const pairs = words[i] - ((words[i] >>> 1) & 0x55555555);
    const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    count += Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** The id of the lowest bit that is set in `bits`, which are from word number `word`. */
export function lowestId(word: number, bits: number): number {
  return word * 32 + 31 - Math.clz32(bits & -bits);
}

/** Ids in ascending order, as a bitset that can be indexed like a list. A million take 129 kB. */
export class IdSet {
  count = 0;
  words = new Int32Array(0);
  /** By block, how many ids lie before it. */
  #ranks = new Int32Array(0);

  /** Starts over. Each stretch of `words` must then be written and passed to `tally`, in order. */
  restart(wordCount: number): void {
    this.count = 0;
    if (wordCount === this.words.length) return;
    this.words = new Int32Array(wordCount);
    this.#ranks = new Int32Array(Math.ceil(wordCount / BLOCK_WORDS));
  }

  /** `from` is the first word of a block. */
  tally(from: number, to: number): void {
    for (let start = from; start < to; start += BLOCK_WORDS) {
      this.#ranks[start / BLOCK_WORDS] = this.count;
      this.count += countBits(this.words, start, Math.min(start + BLOCK_WORDS, to));
    }
  }

  has(id: number): boolean {
    return id >>> 5 < this.words.length && (this.words[id >>> 5] & (1 << id)) !== 0;
  }

  /** The id at an index below `count`. */
  at(index: number): number {
    const block = lastAtMost(this.#ranks.length, (i) => this.#ranks[i], index);
    let left = index - this.#ranks[block];
    for (let word = block * BLOCK_WORDS; word < this.words.length; word++) {
      for (let bits = this.words[word]; bits !== 0; bits &= bits - 1)
        if (left-- === 0) return lowestId(word, bits);
    }
    return -1;
  }

  /** Gives -1 for an id that is not in the set. */
  indexOf(id: number): number {
    if (!this.has(id)) return -1;
    const word = id >>> 5;
    const block = Math.floor(word / BLOCK_WORDS);
    const lowerBits = Int32Array.of(this.words[word] & ~(-1 << id));
    return this.#ranks[block] + countBits(this.words, block * BLOCK_WORDS, word) + countBits(lowerBits, 0, 1);
  }

  /** The lowest ids, at most `limit` of them. */
  first(limit: number): number[] {
    return Array.from({ length: Math.min(limit, this.count) }, (_, index) => this.at(index));
  }
}

/** Among `length` ascending values, the index of the last that is at most `bound`, or 0. */
export function lastAtMost(length: number, valueAt: (index: number) => number, bound: number): number {
  let [low, high] = [0, length - 1];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (valueAt(middle) <= bound) low = middle;
    else high = middle - 1;
  }
  return low;
}
