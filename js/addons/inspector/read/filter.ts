// The inspector matches entities by itself, on copies of the engine's bitsets. A query of the world would make
// stores, enter the query cache and list a million ids in one frame.

import type { Definition, WorldState } from '../../../core/extension.js';
import { existingStore, membersOf } from './components.js';
import { BLOCK_WORDS, IdSet, lowestId } from './id-set.js';
import { stepWordsFor, visitorOf, type NumericField } from './numeric-fields.js';
import type { Steps } from './scan.js';

/** An entity must have every `with`, no `without`, and one of the `any` terms if there are some. */
export type Mode = 'with' | 'without' | 'any';

export interface ComponentTerm {
  readonly mode: Mode;
  readonly definition: Definition;
  /** For a relation, the id of the one target that counts. */
  readonly target?: number;
}

export interface ValueTerm {
  readonly mode: 'with';
  readonly field: NumericField;
  /** A range has its first end and not its last. */
  readonly wanted: 'NaN' | readonly [from: number, to: number];
}

export type Term = ComponentTerm | ValueTerm;

const STEP_WORDS = 1024;

/** Which entities of one stretch of words satisfy a term, whatever its mode. */
function matchStretch(world: WorldState, term: Term, from: number, to: number, into: Int32Array): void {
  const store = existingStore(world, 'field' in term ? term.field.definition : term.definition);
  const members = membersOf(store).subarray(from, to);
  into.set(members);
  into.fill(0, members.length);
  const accepts = members.length > 0 && testOf(world, term);
  if (!accepts) return;
  for (let i = 0; i < members.length; i++) {
    for (let bits = members[i]; bits !== 0; bits &= bits - 1)
      if (!accepts(lowestId(from + i, bits))) into[i] &= ~(bits & -bits);
  }
}

/** The further test, if any, for an entity that has the term's component. */
function testOf(world: WorldState, term: Term): ((id: number) => boolean) | undefined {
  if ('field' in term) {
    const [from, to] = term.wanted === 'NaN' ? [NaN, NaN] : term.wanted;
    const wantsNaN = term.wanted === 'NaN';
    let isFound = false;
    const visit = visitorOf(world, term.field, (value) => {
      isFound ||= wantsNaN ? value !== value : value >= from && value < to;
    });
    return (id) => {
      isFound = false;
      visit(id);
      return isFound;
    };
  }
  const { definition, target } = term;
  if (target === undefined) return undefined;
  const [store, engine] = [existingStore(world, definition)!, world.running()];
  return (id) => store.rowOfPair(engine, id, target) >= 0;
}

function stepWordsOf(term: Term): number {
  return 'field' in term ? stepWordsFor(term.field) : term.target === undefined ? STEP_WORDS : BLOCK_WORDS;
}

/** Finds the living entities that match. Unlike a query, it includes those with `IsExcluded`. */
export function* selectIds(world: WorldState, terms: readonly Term[], ids = new IdSet()): Steps<IdSet> {
  ids.restart(world.running().alive.length);
  const { words } = ids;
  const stepWords = Math.min(STEP_WORDS, ...terms.map(stepWordsOf));
  const [matched, anyMatched] = [new Int32Array(stepWords), new Int32Array(stepWords)];
  const hasAny = terms.some(({ mode }) => mode === 'any');
  for (let from = 0; from < words.length; from += stepWords) {
    const to = Math.min(from + stepWords, words.length);
    const stretch = words.subarray(from, to);
    stretch.set(world.running().alive.subarray(from, to));
    anyMatched.fill(0);
    for (const term of terms) {
      matchStretch(world, term, from, to, matched);
      combine(term.mode === 'any' ? anyMatched : stretch, term.mode, matched);
    }
    if (hasAny) combine(stretch, 'with', anyMatched);
    if (to % BLOCK_WORDS === 0 || to === words.length) ids.tally(from - (from % BLOCK_WORDS), to);
    yield;
  }
  return ids;
}

function combine(words: Int32Array, mode: Mode, other: Int32Array): void {
  if (mode === 'with') for (let i = 0; i < words.length; i++) words[i] &= other[i];
  else if (mode === 'without') for (let i = 0; i < words.length; i++) words[i] &= ~other[i];
  else for (let i = 0; i < words.length; i++) words[i] |= other[i];
}
