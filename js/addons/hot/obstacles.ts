// What keeps a hot reload from carrying definitions over. Each function gives the message, or nothing.

import { stateOf, type Definition, type Field } from '../../core/extension.js';
import { describe } from '../../core/util/errors.js';
import { universe } from '../../index.js';

type ByName = ReadonlyMap<string, Definition>;
/** By a new definition, the one that it is to stand for. */
type Originals = ReadonlyMap<Definition, Definition>;

/** Whether a running world has a store for it. */
export function isUsed(definition: Definition): boolean {
  return usedDefinitions().includes(definition);
}

function usedDefinitions(): Definition[] {
  return universe.worlds.flatMap((world) =>
    world ? [...stateOf(world, 'keepOnReload').allStores.keys()] : [],
  );
}

export function obstacleIn(fresh: ByName, kept: ByName, originals: Originals): string | undefined {
  const successors = new Map<Definition, Definition>();
  for (const [name, definition] of fresh) {
    const original = kept.get(name);
    if (original === undefined) continue;
    const isAlias =
      originals.get(definition) !== original || (successors.get(original) ?? definition) !== definition;
    successors.set(original, definition);
    const change = isAlias
      ? 'it has become, or stopped being, another name for a second definition'
      : changeIn(original, definition, originals);
    if (change !== undefined)
      return `${name} cannot be kept over this hot reload: ${change}. Reload the page, or undo the edit.`;
    if (isUsed(definition)) {
      return (
        `${name} was used in a world before keepOnReload, so it already has a second store. ` +
        'Call keepOnReload right after the definitions, and reload the page.'
      );
    }
  }
  return undefined;
}

/** A class or a plain value is known by its identity, which a reload changes. */
export function replacedComponentIn(
  given: ReadonlyMap<string, unknown>,
  earlier: ReadonlyMap<string, WeakRef<object>>,
): string | undefined {
  const used = new Set(usedDefinitions().map(({ held, token }) => held ?? token));
  const [name] =
    [...earlier].find(([key, value]) => used.has(value.deref()!) && value.deref() !== given.get(key)) ?? [];
  if (name === undefined) return undefined;
  return (
    `${name} is a class or a plain value that is used as a component, and a hot reload cannot keep those. ` +
    `Reload the page, and move ${name} to a module that you seldom edit.`
  );
}

function changeIn(original: Definition, definition: Definition, originals: Originals): string | undefined {
  const [was, is] = [original, definition].map(shapeOf);
  if (was !== is) return `it was ${was}, and is now ${is}`;
  const { fields } = definition.storage;
  for (const [i, { name, defaultValue }] of original.storage.fields.entries()) {
    const [before, now] = [defaultValue, fields[i].defaultValue].map((value) => [value].flat());
    if (before.every((item, lane) => Object.is(item, now[lane]))) continue;
    const [old, current] = [before, now].map((lanes) => lanes.map(describe).join(', '));
    return `the default of its field ${describe(name)} was ${old}, and is now ${current}`;
  }
  const [before, now] = [original, definition].map(foundationsOf);
  if (before.length === now.length && now.every((each, i) => (originals.get(each) ?? each) === before[i]))
    return undefined;
  const what =
    definition.kind === 'prefab' ? 'a prefab that it inherits from' : 'the relation that it orders';
  return `${what} has changed, or is missing from keepOnReload`;
}

/** The definitions that one is built on, and that its entities' data depends on. */
function foundationsOf(definition: Definition): Definition[] {
  if (definition.kind === 'ordered')
    return [definition.details.relation.original ?? definition.details.relation];
  if (definition.kind !== 'prefab') return [];
  return definition.details!.bases.map((base) => base.definition);
}

const CASCADES = ['', ' that destroys its sources', ' that destroys its targets'];

/** All that a world's store depends on, but for the defaults. */
function shapeOf(definition: Definition): string {
  const { kind, fields, capacity, isFixed } = definition.storage;
  const schema = definition.token.schema as Record<string, { dimension?: object } | undefined>;
  const text = (field: Field): string => {
    const dimension = field.Column && schema[field.name]?.dimension;
    return `${JSON.stringify(field.name)}: ${typeOf(field)}${dimension ? ` in ${JSON.stringify(dimension)}` : ''}`;
  };
  const list = `{ ${fields.map(text).join(', ')} }`;
  const data = kind === 'tag' ? 'no data' : kind === 'aos' ? 'a factory' : list;
  switch (definition.kind) {
    case 'relation': {
      const { isExclusive, cascade, targetStores } = definition.details;
      const noun = isExclusive ? 'an exclusive relation' : 'a relation';
      return `${noun}${CASCADES[cascade]}, with ${targetStores ? 'a store for each target' : data}`;
    }
    case 'trait':
      return `a trait with ${data}${kind === 'buffer' ? ` and a ${isFixed ? 'fixed ' : ''}capacity of ${capacity}` : ''}`;
    case 'ordered':
      return 'an ordered list';
    case 'prefab':
      return 'a prefab';
    default:
      return 'a component from defineComponent';
  }
}

function typeOf({ Column, width, isRef, isEntity, isVector, makeDefault, defaultValue }: Field): string {
  if (Column === undefined) return makeDefault ? 'factory' : 'plain';
  if (isRef || isEntity) return isRef ? 'ref' : 'entity';
  if (typeof defaultValue === 'boolean') return 'bool';
  return Column.name.replace('Array', '').toLowerCase() + (isVector ? ` × ${width}` : '');
}
