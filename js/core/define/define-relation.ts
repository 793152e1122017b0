import { Cascade } from '../engine/constants.js';
import type { Component, ComponentRelation } from '../types/component.js';
import { isEntityRef } from '../types/entity-ref.js';
import type { Modifier } from '../types/query.js';
import type { Relation, WildcardTarget } from '../types/relation.js';
import { $wildcard } from '../types/symbols.js';
import { describe, failure } from '../util/errors.js';
import { withName } from '../util/names.js';
import { DefinitionOf, NO_STORAGE, tokenFor } from './definition.js';
import { ANY_PAIR_ID, HIERARCHY_ID, ModifierTerm, TARGETS_ID } from './modifiers.js';
import { asRelation, Pair } from './pair.js';
import { relationFor } from './relation.js';
import { TargetStores } from './target-stores.js';

/** What `defineRelation` takes. */
export interface RelationDefinition<Store, Params> {
  /** Makes the component of each new target, in each world. Any other value that it returns is the store itself. */
  component?: (() => Component<Store, Params> | Store) | Component<Store, Params>;
  /** Whether a subject has at most one target, so that a new one replaces the old. */
  exclusive?: boolean;
  /** Whether removing a target also removes the entities that are related to it. */
  autoRemoveSubject?: boolean;
}

const OPTION_NAMES = ['component', 'exclusive', 'autoRemoveSubject'];

/**
 * Defines a relation. With `component`, each target has a store of its own, which `getStore(world, Holds(target))`
 * gives and which goes when the target does.
 *
 * @example
 * const Holds = defineRelation({ component: () => defineComponent<number[], number>(() => []) });
 */
export function defineRelation<Store = undefined, Params = unknown>(
  options: RelationDefinition<Store, Params> = {},
): ComponentRelation<Store, Params> {
  if (typeof options !== 'object' || options === null) {
    throw failure(
      `defineRelation was given ${describe(options)}. Pass an object of options or nothing.`,
      TypeError,
    );
  }
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown !== undefined) {
    throw failure(
      `${describe(unknown)} is not an option of defineRelation. Use ${OPTION_NAMES.join(', ')}.`,
      TypeError,
    );
  }
  const { component, exclusive, autoRemoveSubject } = options;
  const cascade = autoRemoveSubject ? Cascade.sources : Cascade.none;
  const targetStores = component === undefined ? undefined : new TargetStores(component);
  const details = { isExclusive: Boolean(exclusive), cascade, targetStores };
  const definition = new DefinitionOf('relation', details, NO_STORAGE, 'a relation from defineRelation');
  definition.claimIndex();
  tokenFor(definition);
  return relationFor(definition) as ComponentRelation<Store, Params>;
}

/** Links a child to its one parent. Removing the parent removes its children. */
export const ChildOf: ComponentRelation<undefined> = withName(
  'ChildOf',
  defineRelation({ exclusive: true, autoRemoveSubject: true }),
);

const ANY_RELATION = /* @__PURE__ */ defineRelation();

/**
 * Stands for any target, as in `ChildOf(Wildcard)`. In `query` and `hasComponent` it can also be called:
 * `Wildcard(entity)` matches what has any relation to that entity, and `Wildcard(ChildOf)` the relation's targets.
 */
export const Wildcard: WildcardTarget & ((subject: number | Relation) => Modifier<[], 'wildcard'>) =
  Object.assign(
    (subject: unknown) => {
      const isEntity = typeof subject === 'number' || isEntityRef(subject);
      if (!isEntity) asRelation(subject, 'Wildcard');
      const term = isEntity ? new Pair(ANY_RELATION as never, subject, undefined, undefined) : subject;
      const type = isEntity ? 'any-pair' : 'targets';
      return new ModifierTerm(
        type,
        isEntity ? ANY_PAIR_ID : TARGETS_ID,
        [term],
        undefined,
        'Wildcard(...)',
      ) as never;
    },
    { [$wildcard]: true as const },
  );

/**
 * Orders a query's result so that every target comes before its sources: by depth, and then by id. It filters
 * nothing. A cycle in the relation makes the query throw.
 *
 * @example
 * for (const eid of query(world, [Transform, Hierarchy(ChildOf)])) updateWorldMatrix(eid);
 */
export function Hierarchy(relation: Relation, ...rest: []): Modifier<[], 'hierarchy'> {
  if (rest.length > 0)
    throw failure('Hierarchy was given a depth, but it only orders. Pass just the relation.', TypeError);
  asRelation(relation, 'Hierarchy');
  return new ModifierTerm('hierarchy', HIERARCHY_ID, [relation]) as never;
}
