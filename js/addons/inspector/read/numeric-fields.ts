import type { Definition, Field, Store, WorldState } from '../../../core/extension.js';
import { existingStore, targetIdsOf } from './components.js';
import { columnsOf, isInstance, isList, isObject, lengthOf, ownKeys, ownValue } from './own-data.js';

/** One number of a component: a field, an element of a vector, or a property within a JavaScript value. */
export interface NumericField {
  readonly definition: Definition;
  /** Such as `x`, `position[1]` or `body.mass`. */
  readonly name: string;
  /** The key of its array in the store, or `undefined` if the store is that array. */
  readonly column: string | undefined;
  readonly width: number;
  readonly lane: number;
  /** The keys that lead from an element of the array to the number. */
  readonly path: readonly string[];
}

const MAX_DEPTH = 2;
const MAX_KEYS = 32;
const MAX_FIELDS = 64;

const isNumeric = (value: unknown): boolean => typeof value === 'number' || typeof value === 'bigint';

function typedFields(definition: Definition, field: Field): NumericField[] {
  const { name, width, isVector, isRef, isEntity, defaultValue } = field;
  if (isRef || isEntity || typeof defaultValue === 'boolean') return [];
  return Array.from({ length: width }, (_, lane) => ({
    definition,
    name: isVector ? `${name}[${lane}]` : name,
    column: name,
    width,
    lane,
    path: [],
  }));
}

function pathsIn(world: WorldState, value: unknown, depth: number): string[][] {
  if (isNumeric(value)) return [[]];
  if (depth === MAX_DEPTH || !isObject(value) || isInstance(value, world.Handle)) return [];
  if (isList(value) && lengthOf(value) > MAX_KEYS) return [];
  return ownKeys(value)
    .slice(0, MAX_KEYS)
    .flatMap((key) => pathsIn(world, ownValue(value, key), depth + 1).map((path) => [key, ...path]));
}

/** The row of one entity that has the component, or -1. */
function sampleRow(store: Store): number {
  const engine = store.world.running();
  const id = engine.usedRows(store.index) - 1;
  return id < 0 || !store.isRelation ? id : store.rowOfPair(engine, id, store.firstTarget(id));
}

/** A JavaScript value has no schema, so one entity's value stands for all. */
export function numericFieldsOf(store: Store): NumericField[] {
  const { definition, world, data } = store;
  const { kind, fields } = definition.storage;
  if (kind === 'buffer') return fields.flatMap((field) => typedFields(definition, field));
  const row = sampleRow(store);
  const found = columnsOf(data, row).flatMap(([name, list]) => {
    const defaultValue = fields.find((field) => field.name === name)?.defaultValue;
    const sample = isNumeric(defaultValue) ? defaultValue : ownValue(list, row);
    return pathsIn(world, sample, 0).map((path): NumericField => {
      const column = list === data ? undefined : name;
      const keys = column === undefined && path.length > 0 ? path : [name, ...path];
      const label = keys.map((key, i) => (/^\d+$/.test(key) ? `[${key}]` : i > 0 ? `.${key}` : key)).join('');
      return { definition, name: label, column, width: 1, lane: 0, path };
    });
  });
  return found.slice(0, MAX_FIELDS);
}

/**
 * Makes a function that passes an entity's number to `see`: once, or for a relation once for each pair. The entity
 * must have the component. The function is good until the app next runs.
 */
export function visitorOf(
  world: WorldState,
  { definition, column, width, lane, path }: NumericField,
  see: (value: number) => void,
): (id: number) => void {
  const store = existingStore(world, definition);
  const list = column === undefined ? store?.data : ownValue(store?.data, column);
  if (store === undefined || !isObject(list)) return () => {};
  const elements = isList(list) ? list : undefined;
  const visitRow = (row: number): void => {
    let value = elements ? elements[row * width + lane] : ownValue(list, row);
    for (let i = 0; i < path.length; i++) value = ownValue(value, path[i]);
    if (typeof value === 'number') see(value);
    else if (typeof value === 'bigint') see(Number(value));
  };
  if (!store.isRelation || store.isExclusive) return visitRow;
  const engine = world.running();
  return (id) => {
    for (const target of targetIdsOf(store, id, Infinity).ids) visitRow(store.rowOfPair(engine, id, target));
  };
}

/** How many words of a bitset one step may visit. A descriptor or a pair costs ten times as much as an element. */
export function stepWordsFor({ definition, path }: NumericField): number {
  return path.length > 0 || definition.kind === 'relation' ? 8 : 64;
}
