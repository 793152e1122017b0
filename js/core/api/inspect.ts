import type { Definition } from '../define/definition.js';
import { INSTANCE } from '../define/is-a.js';
import { rowOf, targetsOf } from '../state/read.js';
import type { Store } from '../state/store.js';
import { worldOf } from '../state/world-state.js';
import { isEntityRef, type EntityRef } from '../types/entity-ref.js';
import type { Entity } from '../types/entity.js';
import { $definition } from '../types/symbols.js';
import { invalid } from '../util/checks.js';
import { withName } from '../util/names.js';

/** What {@link inspect} returns. */
export interface EntityInspection {
  id: number;
  generation: number;
  isAlive: boolean;
  /**
   * By name, a component's value, or `true` if it has none. A relation has a `{ target, value }` for each target.
   * Where two components have one name, the second is listed as `Name (2)`.
   */
  components: Record<string, unknown>;
}

/**
 * Names traits, relations, prefabs, systems and spatial indexes in errors, logs and the inspector. A name is only a
 * label, so two things may share one.
 *
 * @param values The things by name, or a module's namespace.
 *
 * @example
 * setNames({ Position, ChildOf, Tree });
 * const fight = compile([Position], {}, ([position]) => {}); // its messages say "Position"
 * setNames({ fight });
 */
export function setNames(values: object): void {
  if (typeof values !== 'object' || values === null || Symbol.iterator in values || $definition in values)
    throw invalid(
      'the argument of setNames',
      'an object of things by name',
      values,
      'Write setNames({ Position }).',
    );
  for (const [name, value] of Object.entries(values)) if (name !== 'default') withName(name, value);
}

/**
 * Lists an entity's components with their values, as plain data. It changes nothing, and a dead entity has none.
 *
 * @example
 * inspect(hero).components; // { Position: { x: 3, y: 0 }, Player: true }
 */
export function inspect(entity: Entity): EntityInspection {
  const handle: unknown = entity;
  if (!isEntityRef(handle))
    throw invalid('the argument of inspect', 'an Entity', handle, 'For an id, use getEntity(world, id).');
  const components = new Map<string, unknown>();
  for (const store of worldOf(handle).allStores.values()) {
    const { label, token } = store.definition;
    if (rowOf(store, handle, undefined) < 0 || store.definition === INSTANCE) continue;
    let key = label;
    for (let count = 2; components.has(key); count++) key = `${label} (${count})`;
    const pair = (target: EntityRef): object => ({
      target: target.entityId,
      value: valueOf(store, rowOf(store, handle, target)),
    });
    const targets = store.isRelation && targetsOf(store.world, handle, token);
    components.set(key, targets ? targets.map(pair) : valueOf(store, handle.entityId));
  }
  const { entityId: id, entityGeneration: generation } = handle;
  return { id, generation, isAlive: handle.isAlive(), components: Object.fromEntries(components) };
}

function valueOf(store: Store, row: number): unknown {
  return store.hasData ? withIds(store.definition, store.read(row)) : true;
}

/** A record with ids in place of the entities that parvi itself keeps in it. */
function withIds({ kind, storage }: Definition, record: unknown): unknown {
  if (kind === 'ordered') return Array.from(record as EntityRef[], (entity) => entity.entityId);
  const fields = record as Record<string, unknown>;
  for (const { name, isRef } of storage.fields) {
    if (isRef) fields[name] = (fields[name] as EntityRef | undefined)?.entityId;
  }
  return record;
}

/** Node's `util.inspect`, which it hands to a custom formatter. */
export type Format = (value: unknown, options: unknown) => string;

let isFormatting = false;

/** An entity as Node, Bun and Deno log it. Those that its values hold get only their ids, which also ends any cycle. */
export function formatEntity(
  entity: EntityRef,
  depth: number | null,
  options: object,
  format?: Format,
): string {
  const title = `Entity ${entity.entityId}`;
  if (!entity.isAlive()) return `${title} (destroyed)`;
  if (isFormatting || (depth ?? 0) < 0 || format === undefined) return title;
  isFormatting = true;
  try {
    return `${title} ${format(inspect(entity as never).components, { ...options, depth: (depth ?? Infinity) + 1 })}`;
  } finally {
    isFormatting = false;
  }
}
