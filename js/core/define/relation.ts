import { Cascade } from '../engine/constants.js';
import { isEntityRef } from '../types/entity-ref.js';
import type { Relation, RelationOptions } from '../types/relation.js';
import { $definition, $relation } from '../types/symbols.js';
import type { Norm, PlainSchema, Trait } from '../types/trait.js';
import { describe, failure } from '../util/errors.js';
import { warnOfExtraArgument, warnOfUnknownOptions, warnOnce } from '../util/warn.js';
import { DefinitionOf, type Definition } from './definition.js';
import { checkDepth, checkStaticTerms, isQuery, isTerm } from './modifiers.js';
import { isWildcard, Pair } from './pair.js';
import { storageFor } from './schema.js';
import { traitFor } from './trait.js';
import { isTypedField } from './typed-fields.js';

const CASCADES = new Map<unknown, Cascade>([
  [undefined, Cascade.none],
  [false, Cascade.none],
  ['orphan', Cascade.sources],
  ['source', Cascade.sources],
  ['target', Cascade.targets],
]);

/**
 * Defines a relation: a link from a source entity to a target, with or without data.
 *
 * @example
 * const ChildOf = relation({ exclusive: true, autoDestroy: 'orphan' });
 * const child = world.spawn(ChildOf(parent));
 */
export function relation<S extends PlainSchema = Record<string, never>>(
  options?: RelationOptions<S>,
): Relation<Trait<Norm<S>>> {
  if (options !== undefined && (typeof options !== 'object' || options === null)) {
    throw failure(
      `relation was given ${describe(options)}. Pass an object of options or nothing.`,
      TypeError,
    );
  }
  warnOfUnknownOptions('relation', options, ['exclusive', 'autoDestroy', 'autoRemoveTarget', 'store']);
  const { store = {}, exclusive = false, autoDestroy, autoRemoveTarget } = options ?? {};
  const typed = Object.entries(store ?? {}).find(([, field]) => isTypedField(field));
  if (typed) {
    throw failure(
      `field ${describe(typed[0])} of a relation's store is typed. Relation stores do not support TypedArray ` +
        'fields; use a plain default, or keep the data in a buffer trait on the source.',
      TypeError,
    );
  }
  const cascade = CASCADES.get(autoRemoveTarget ? 'orphan' : autoDestroy);
  if (cascade === undefined) {
    throw failure(
      `option "autoDestroy" is ${describe(autoDestroy)}. Pass 'orphan', 'source' or 'target'.`,
      TypeError,
    );
  }
  if (autoRemoveTarget) warnOnce(`'autoRemoveTarget' is deprecated. Use autoDestroy: 'orphan'.`);

  const definition = new DefinitionOf(
    'relation',
    { isExclusive: Boolean(exclusive), cascade },
    storageFor(store),
  );
  traitFor(definition, store);
  return relationFor(definition) as Relation<Trait<Norm<S>>>;
}

/** Makes the function that users hold for a relation, which makes its pairs. */
export function relationFor(definition: Definition): unknown {
  // Short, so that V8 inlines it and its callers too.
  const pairWith = (...args: unknown[]): Pair =>
    args.length === 1 && isEntityRef(args[0])
      ? new Pair(made, args[0], undefined, undefined)
      : anyPair(made, ...args);
  const made = Object.defineProperties(pairWith, {
    [$definition]: { value: definition, configurable: true },
    [$relation]: { value: true },
  }) as unknown as Pair['relation'];
  return (definition.held = made);
}

function anyPair(made: Pair['relation'], ...args: unknown[]): Pair {
  const target = args[0];
  if (isEntityRef(target) || typeof target === 'number' || target === '*') {
    warnOfExtraArgument('a relation', args[2], 'Make a pair for each target.');
    return new Pair(made, target, undefined, args.length > 1 ? args[1] : undefined);
  }
  if (isWildcard(target)) return new Pair(made, '*', undefined, undefined);
  return new Pair(made, undefined, targetQueryOf(made[$definition], ...args), undefined);
}

function targetQueryOf(definition: Definition, ...args: unknown[]): unknown {
  const [first] = args;
  if (isQuery(first) ? args.length > 1 : !isTerm(first)) {
    throw failure(
      `the target of ${definition.label} is ${isQuery(first) ? 'a query with more after it' : describe(first)}. ` +
        `Pass an entity, '*', one query, or the traits that a target must have.`,
      TypeError,
    );
  }
  const terms = isQuery(first) ? first.parameters : args;
  checkStaticTerms(terms, "a relation's target query");
  checkDepth(terms);
  return isQuery(first) ? first : args;
}
