import type { AnyComponent, Prefab } from '../types/component.js';
import { $definition } from '../types/symbols.js';
import { arisingIn, failure } from '../util/errors.js';
import { deepCopy } from './deep-copy.js';
import { ChildOf } from './define-relation.js';
import { definitionOf, tokenFor } from './definition.js';
import { checkHasPrefab } from './is-a.js';
import { asConcretePair, isPair, named, Pair } from './pair.js';
import { toAddable } from './plain-values.js';
import { PrefabNode, prefabOf, type PrefabComponent } from './prefab-node.js';
import { checkParams, givenFields, withOwnVectors } from './values.js';

/**
 * Defines a prefab: components with their defaults, for any world. `IsA(Base)` inherits from another prefab, and
 * `ChildOf(Parent)` makes this one a child of each instance of `Parent`. `Params` is what its add hooks take.
 *
 * @example
 * const Tree = definePrefab(Position);
 * const Trunk = definePrefab(ChildOf(Tree), Position({ y: 0.25 }));
 */
export function definePrefab<Params = unknown>(...components: AnyComponent[]): Prefab<Params> {
  const bases: PrefabNode[] = [];
  const parents = new Set<PrefabNode>();
  const own: PrefabComponent[] = [];
  for (const component of components) {
    const arg = toAddable(component, 'definePrefab');
    const [term, params] = Array.isArray(arg)
      ? (arg as unknown[])
      : [arg, isPair(arg) ? arg.params : undefined];
    const parent = parentNamedBy(term);
    if (parent !== undefined) {
      parents.add(parent);
      continue;
    }
    own.push(toPrefabComponent(term, params));
    const base = prefabOf(definitionOf(term));
    if (base !== undefined) bases.push(base);
  }

  const node = new PrefabNode(bases, own);
  const looping = [...parents].find((parent) => node.reaches(parent));
  if (looping !== undefined) {
    throw failure(
      `definePrefab was given a cycle: this prefab is a child of ${named(looping.definition.token)}one that it ` +
        'inherits from or contains, so an instance would never end. ' +
        'Drop the IsA or the ChildOf, or move what they share to a third prefab.',
    );
  }
  for (const parent of parents) parent.adopt(node);
  return tokenFor(node.definition) as Prefab<Params>;
}

function parentNamedBy(term: unknown): PrefabNode | undefined {
  if (!isPair(term) || (term.relation as unknown) !== ChildOf || !Array.isArray(term.targetQuery))
    return undefined;
  return term.targetQuery.length === 1 ? prefabOf(definitionOf(term.targetQuery[0])) : undefined;
}

function toPrefabComponent(term: unknown, params: unknown): PrefabComponent {
  const own = definitionOf(term);
  const pair =
    own === undefined || own.kind === 'relation' ? asConcretePair(term, 'definePrefab') : undefined;
  const definition = own ?? pair!.relation[$definition];
  checkHasPrefab(definition, 'definePrefab');
  const checked = checkParams(definition, params);
  const hasFields = checked !== undefined && definition.storage.fields.length > 0;
  const values = hasFields ? givenFields(definition, withOwnVectors(definition, checked)) : checked;
  try {
    return {
      term: pair ? new Pair(pair.relation, pair.target, undefined, undefined) : term,
      params: deepCopy(values),
    };
  } catch (error) {
    throw arisingIn(definition.held ?? definition.token, error);
  }
}
