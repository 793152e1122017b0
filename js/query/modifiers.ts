import type { Event } from '../engine/constants.js';
import { failure } from '../errors.js';
import { notATrait, isPair } from '../relation/pair.js';
import { $modifier, $queryRef, $terms, $tracker } from '../symbols.js';
import { definitionOf } from '../trait/definition.js';
import type { Trait } from '../trait/types.js';
import type { ExtractTraits, Modifier, OrModifier, OrParameter, Query, QueryParameter } from './types.js';

export const NOT_ID = 1;
export const OR_ID = 2;

/** What one call of `createAdded`, `createRemoved` or `createChanged` makes. */
export interface Tracker {
  readonly id: number;
  readonly event: Event;
}

/** The object behind `Modifier`. The fields without a symbol are koota's. */
export class ModifierTerm {
  declare readonly type: string;
  declare readonly id: number;
  declare readonly [$terms]: readonly unknown[];
  declare readonly [$tracker]: Tracker | undefined;

  constructor(type: string, id: number, terms: readonly unknown[], tracker?: Tracker) {
    this.type = type;
    this.id = id;
    this[$terms] = terms;
    this[$tracker] = tracker;
  }

  get [$modifier](): true {
    return true;
  }

  get traits(): Trait[] {
    return this[$terms].flatMap((term) => definitionOf(term)?.trait ?? []);
  }

  get traitIds(): number[] {
    return this.traits.map((trait) => trait.id);
  }

  get modifiers(): ModifierTerm[] {
    return this[$terms].filter((term) => isModifier(term));
  }
}

/** Whether a value was made by a modifier. */
export function isModifier(value: unknown): value is ModifierTerm {
  return (value as Partial<ModifierTerm> | null | undefined)?.[$modifier] === true;
}

/** Whether a value was made by `createQuery`. */
export function isQuery(value: unknown): value is Query {
  return (value as Partial<Query> | null | undefined)?.[$queryRef] === true;
}

/** Whether a value can stand in a query. */
export function isTerm(value: unknown): boolean {
  return definitionOf(value) !== undefined || isPair(value) || isModifier(value);
}

/** The terms of a query that was given as a list or made by `createQuery`. */
export function termsOf(query: unknown): readonly unknown[] {
  return isQuery(query) ? query.parameters : (query as readonly unknown[]);
}

/** Throws unless every value is a term and none of them tracks events, which `place` cannot do. */
export function checkStaticTerms(terms: readonly unknown[], place: string): void {
  for (const term of terms) {
    if (!isTerm(term)) throw notATrait(term, place);
    if (!isModifier(term)) continue;
    if (term[$tracker] !== undefined) {
      throw failure(
        `Added, Removed and Changed cannot stand inside ${place}. Put them at the top of the query, or in Or.`,
        TypeError,
      );
    }
    checkStaticTerms(term[$terms], place);
  }
}

/**
 * Matches entities that have none of the given traits or relations.
 *
 * @example
 * world.query(Position, Not(Velocity));
 */
export function Not<T extends QueryParameter[] = Trait[]>(...terms: T): Modifier<ExtractTraits<T>, 'not'> {
  checkStaticTerms(terms, 'Not');
  return new ModifierTerm('not', NOT_ID, terms) as never;
}

/**
 * Matches entities for which at least one of the terms holds.
 *
 * @example
 * world.query(Or(Velocity, Added(Position)));
 */
export function Or<T extends OrParameter[]>(...terms: T): OrModifier<T> {
  for (const term of terms) {
    if (!isTerm(term)) throw notATrait(term, 'Or');
  }
  return new ModifierTerm('or', OR_ID, terms) as never;
}
