import { isEntityRef } from '../types/entity-ref.js';
import { $definition, $modifier, $relationPair, $wildcard } from '../types/symbols.js';
import { describe, failure } from '../util/errors.js';
import { nameOf } from '../util/names.js';
import { definitionOf, type Defined, type DefinitionOf } from './definition.js';

/** The object behind `RelationPair`. It has either a target or a target query. */
export class Pair {
  declare readonly relation: { readonly [$definition]: DefinitionOf<'relation'> };
  /** A handle, an id or `'*'`. */
  declare readonly target: unknown;
  declare readonly targetQuery: unknown;
  declare readonly params: unknown;

  constructor(relation: Pair['relation'], target: unknown, targetQuery: unknown, params: unknown) {
    this.relation = relation;
    this.target = target;
    this.targetQuery = targetQuery;
    this.params = params;
  }

  get [$relationPair](): true {
    return true;
  }
}

/** Whether a value is a pair. A brand is faster than `instanceof` once a bundler has made the class a `var`. */
export function isPair(value: unknown): value is Pair {
  return (value as Partial<Pair> | null | undefined)?.[$relationPair] === true;
}

/** Whether a target is `'*'` or `Wildcard`. */
export function isWildcard(target: unknown): boolean {
  return target === '*' || (typeof target === 'function' && $wildcard in target);
}

/** Whether a pair names one entity, and not the wildcard or a query. */
export function isConcrete(pair: Pair): boolean {
  return typeof pair.target !== 'string' && pair.target !== undefined;
}

const isModifier = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && $modifier in value;

/** The name from `setNames` of the component in an argument, which may also be a pair, or either with params. */
export function nameIn(arg: unknown): string | undefined {
  const term: unknown = Array.isArray(arg) ? arg[0] : arg;
  return nameOf(isPair(term) ? term.relation : term);
}

/** That name and a comma, to put ahead of a description of the argument. Empty if it has no name. */
export function named(arg: unknown): string {
  return nameIn(arg) === undefined ? '' : `${nameIn(arg)}, `;
}

/** The error for an argument of `caller` that is neither a trait nor a pair. */
export function notATrait(value: unknown, caller: string): Error {
  const example = `${nameIn(value) ?? 'ChildOf'}(parent)`;
  const hint = (): string => {
    if (definitionOf(value)?.kind === 'relation')
      return `${named(value)}a relation without a target. Call it with one: ${example}.`;
    if (isPair(value) && definitionOf((value.targetQuery as unknown[] | undefined)?.[0])?.kind === 'prefab') {
      return "a pair with a prefab as its target. Only parvi's ChildOf takes one, in definePrefab; name an entity.";
    }
    if (isPair(value)) return `a pair without one target. Name an entity: ${example}.`;
    if (Array.isArray(value) && definitionOf(value[0])) {
      const isList = value.length !== 2 || definitionOf(value[1]) || isPair(value[1]) || isModifier(value[1]);
      if (isList) return 'an array of traits. Pass each by itself: (A, B) for ([A, B]).';
      return `${named(value)}a trait with values. Pass the trait itself.`;
    }
    if (isModifier(value)) return 'a modifier, which belongs in a query. Pass a trait.';
    const given = isEntityRef(value) ? 'an entity' : describe(value);
    return `${given}, which is not a trait. Pass one made by trait(), another defined component, or a relation pair.`;
  };
  return failure(`${caller} was given ${hint()}`, TypeError);
}

/** Returns an argument of `caller` that is not a trait, which must then be a pair. */
export function asPair(value: unknown, caller: string): Pair {
  if (isPair(value)) return value;
  throw notATrait(value, caller);
}

/** As `asPair`, for a call that needs one target. */
export function asConcretePair(value: unknown, caller: string): Pair {
  if (isPair(value) && isConcrete(value)) return value;
  throw notATrait(value, caller);
}

/** The definition of an argument of `caller` that must be a relation. */
export function asRelation(value: unknown, caller: string): DefinitionOf<'relation'> {
  const definition = (value as Defined)?.[$definition];
  if (definition !== undefined && definition.kind === 'relation') return definition;
  throw notARelation(value, caller);
}

function notARelation(value: unknown, caller: string): Error {
  const given = definitionOf(value)?.label ?? (isPair(value) ? 'a pair' : describe(value));
  return failure(
    `${caller} was given ${given}, which is not a relation. Pass one made by relation().`,
    TypeError,
  );
}
