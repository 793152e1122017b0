// The components of a codec, from what createCodec is given.

import { NO_ID } from '../../../core/engine/constants.js';
import { EngineLayout, type PartLayout } from '../../../core/engine/snapshot/layout.js';
import {
  definitionOf,
  INSTANCE,
  knownToken,
  prefabOf,
  toComponent,
  type Definition,
  type WorldState,
} from '../../../core/extension.js';
import { isPlainObject } from '../../../core/util/built-ins.js';
import { describe, failure } from '../../../core/util/errors.js';
import { IsExcluded } from '../../../index.js';
import { isEcsType, type EcsType } from '../wire/ecs-type.js';
import { describeType } from '../wire/evolve.js';
import { reasonOf } from '../wire/faults.js';
import { elementOf, holdsOf, rowBytesOf, typeOfField } from './field-types.js';
import { Form, hasFields, MAX_COMPONENTS, MAX_FIELDS, type PartSchema } from './schema.js';
import { fieldSlot, ORDER_SLOT, recordSlot, storeSlot, type ValueSlot } from './slots.js';
import type { StoreAccess } from './types.js';

const RESERVED_PREFIX = 'parvi:';

/** One component of a codec. */
export interface Entry extends PartSchema {
  readonly definition: Definition;
  /** One for each field, or one for the whole value, or none. */
  readonly slots: readonly ValueSlot[];
}

/** What a codec's calls share. */
export interface CodecSchema {
  /** In the order of their names, so that the order of the argument's keys does not show in the bytes. */
  readonly entries: readonly Entry[];
  /** Bounds the extent of a world: one more than its highest id. */
  readonly maxIds: number;
}

export function entriesOf(components: unknown): Entry[] {
  const isRecord = Object.prototype.toString.call(components) === '[object Object]';
  if (!isRecord || definitionOf(components) !== undefined) {
    throw failure(
      `createCodec was given ${describe(components)}. Pass the components by name: createCodec({ Position }).`,
      TypeError,
    );
  }
  const excluded = definitionOf(IsExcluded)!;
  const entries = new Map([[excluded, entryOf(`${RESERVED_PREFIX}excluded`, excluded)]]);
  for (const [name, given] of Object.entries(components as object)) {
    const entry = namedEntry(name, given);
    const { definition } = entry;
    if (definition.kind === 'prefab') entries.set(INSTANCE, entryOf(`${RESERVED_PREFIX}instance`, INSTANCE));
    if (definition === INSTANCE || definition === excluded) continue;
    const twin = entries.get(definition);
    if (twin !== undefined) throw unfit(name, `it is also there as ${describe(twin.name)}. List it once.`);
    entries.set(definition, entry);
  }
  for (const { name, definition } of entries.values()) {
    if (prefabOf(definition)?.bases.some((base) => !entries.has(base.definition)))
      throw unfit(name, 'it inherits from a prefab that is not in the codec. List that one too.');
    if (definition.kind === 'ordered' && !entries.has(kept(definition.details.relation)))
      throw unfit(name, 'it orders a relation that is not in the codec. List that one too.');
  }
  if (Object.keys(components as object).length > MAX_COMPONENTS)
    throw failure(`createCodec was given more than ${MAX_COMPONENTS} components. List fewer.`, RangeError);
  return [...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A hot reload can make a definition stand for an earlier one, also after a codec has taken it. */
function kept(definition: Definition): Definition {
  return definition.original ?? definition;
}

function unfit(name: string, reason: string): Error {
  return failure(`createCodec cannot take component ${describe(name)}: ${reason}`, TypeError);
}

function namedEntry(name: string, given: unknown): Entry {
  try {
    if (name.startsWith(RESERVED_PREFIX))
      throw failure(`names that begin with "${RESERVED_PREFIX}" are reserved.`);
    const isList = Array.isArray(given) && given[0] !== undefined && knownToken(given) === undefined;
    const [component, type, access] = isList ? (given as unknown[]) : [given];
    if (isList && !isEcsType(type))
      throw failure(`${describe(type)} is no EcsType. Pass an object with serialize and deserialize.`);
    const definition = definitionOf(toComponent(component, 'it'));
    if (definition === undefined)
      throw failure('it is a pair or a modifier. Pass the relation or the trait itself.');
    const isBare =
      definition.kind === 'custom' && definitionOf(component) === undefined && isEmpty(component);
    return entryOf(name, definition, type as EcsType | undefined, access, isBare);
  } catch (error) {
    throw unfit(name, reasonOf(error));
  }
}

/** A plain value as a component is a tag if it can hold nothing. */
function isEmpty(value: unknown): boolean {
  if (typeof value !== 'object' && typeof value !== 'function') return true;
  return isPlainObject(value) && Object.getPrototypeOf(value) !== null && Reflect.ownKeys(value).length === 0;
}

function entryOf(
  name: string,
  definition: Definition,
  type?: EcsType,
  access?: unknown,
  isBare = false,
): Entry {
  const { kind, storage } = definition;
  const isRelation = kind === 'relation';
  const hasOwnStore = kind === 'custom' || (isRelation && definition.details.targetStores !== undefined);
  let form: Form = Form.typed;
  let slots: ValueSlot[];
  if (type !== undefined) {
    if (kind === 'ordered' || (storage.kind === 'tag' && !hasOwnStore))
      throw failure('it has no value that an EcsType could write. List it without one.');
    slots = [hasOwnStore ? storeSlot(type, checkAccess(access)) : recordSlot(definition, type)];
  } else if (kind === 'class' || (hasOwnStore && !isBare)) {
    throw failure(
      `parvi does not know what ${definition.label} holds. Give it an EcsType: [component, type].`,
    );
  } else if (storage.kind === 'aos') {
    form = Form.plain;
    slots = [kind !== 'ordered' ? recordSlot(definition, undefined) : ORDER_SLOT];
  } else {
    form = storage.kind === 'buffer' ? Form.columns : storage.kind === 'soa' ? Form.fields : Form.none;
    slots = storage.fields.map(fieldSlot);
  }
  if (access !== undefined && !hasOwnStore)
    throw failure('it keeps its own values, so it takes no get and set.');
  if (slots.length > MAX_FIELDS) throw failure(`it has more than ${MAX_FIELDS} fields. Split it.`);
  const fields = hasFields(form)
    ? storage.fields.map((field) => ({ name: field.name, type: typeOfField(field) }))
    : [];
  return {
    name,
    get definition() {
      return kept(definition);
    },
    form,
    isRelation,
    fields,
    slots,
    description: type ? describeType(type) : '',
  };
}

function checkAccess(access: unknown): StoreAccess | undefined {
  const { get, set } = Object(access) as Partial<StoreAccess>;
  if (access === undefined || (typeof get === 'function' && typeof set === 'function'))
    return access as never;
  throw failure(`${describe(access)} follows its type. Pass { get(store, eid), set(store, eid, value) }.`);
}

/** The layout of a saved part. `columnOf` gives the component's column for each saved one. */
export function partLayout(part: PartSchema, columnOf: (saved: number) => number): PartLayout {
  const columns = (part.form === Form.columns ? part.fields : []).map(({ type, step }, saved) => ({
    rowBytes: rowBytesOf(type),
    column: columnOf(saved),
    holds: holdsOf(type),
    element: elementOf(type),
    step,
  }));
  return { isRelation: part.isRelation, columns };
}

/** The layout that a codec writes with. The caller frees it. */
export function ownLayout(entries: readonly Entry[], caller: string): EngineLayout {
  return new EngineLayout(
    entries.map((entry) => partLayout(entry, (column) => column)),
    caller,
  );
}

/** Points a layout at the components that a world has used, without making it use any other. */
export function bindUsed(layout: EngineLayout, entries: readonly Entry[], world: WorldState): void {
  entries.forEach(({ definition }, part) =>
    layout.bind(part, world.stores[definition.index]?.index ?? NO_ID),
  );
}

/**
 * The order in which a cascade frees ids depends on who listens. The first ordered list starts listeners, so a
 * replay would have them where the first run did not, unless they are there from the save on.
 */
export function startOrderings(entries: readonly Entry[], world: WorldState): void {
  for (const { definition } of entries) if (definition.kind === 'ordered') definition.details.listen(world);
}
