import { WORLD_ENTITY } from '../../../core/engine/constants.js';
import { Pair, type Field, type FieldArrays, type Store, type WorldState } from '../../../core/extension.js';
import { asEntity } from '../../../core/types/entity-ref.js';
import type { Trait } from '../../../core/types/trait.js';
import { nameOf } from '../../../core/util/names.js';
import { entityCell, numberCell, Refusal, valueCell, type Cell, type Setter } from './cells.js';
import { kindOf, storesOf, targetIdsOf } from './components.js';
import { columnsOf, isInstance, sizeOf } from './own-data.js';
import { PAGE, placeIn, RowWriter, type Opened, type Place, type ValueRow } from './value-rows.js';

/** Names one entity without a handle. It stays dead after its id is reused, or its world is reset. */
export interface EntityKey {
  readonly id: number;
  readonly generation: number;
  readonly epoch: number;
}

/** One component of an entity. A tag has no rows. */
export interface Section {
  readonly key: string;
  readonly title: string;
  readonly kind: string;
  readonly rows: readonly ValueRow[];
}

/** The world must be running. */
export function keyOf(world: WorldState, id: number): EntityKey {
  return { id, generation: world.running().generation(id), epoch: world.epoch };
}

export function isLiving(world: WorldState, { id, generation, epoch }: EntityKey): boolean {
  return epoch === world.epoch && world.isAlive(id) && world.running().generation(id) === generation;
}

/** An entity has a name if its handle was given to `setNames`. */
export function nameOfEntity(world: WorldState, id: number): string | undefined {
  return id === WORLD_ENTITY ? 'world' : world.isAlive(id) ? nameOf(world.handles[id]) : undefined;
}

function typedCells(world: WorldState, field: Field, column: unknown[], id: number, set: Setter): Cell[] {
  const { width, Column } = field;
  const lanes = column.slice(id * width, (id + 1) * width) as number[];
  if (field.isRef || field.isEntity) {
    const [target, generation] = lanes;
    const isAlive = target > 0 && world.isAlive(target);
    const isSame = isAlive && (field.isEntity || world.running().generation(target) === generation);
    return [entityCell(world, target || undefined, isSame, (entity) => set(entity ?? 0))];
  }
  if (typeof field.defaultValue === 'boolean') return [valueCell(world, lanes[0] !== 0, undefined, set)];
  return Array.from(lanes, (value, lane) => {
    const setLane: Setter = (next) =>
      set(field.isVector ? Array.from(lanes).with(lane, next as number) : next);
    return numberCell(value, Column!.name, setLane);
  });
}

/** The rows of a trait, or of one pair. Edits go through the entity's own methods, so listeners hear of them. */
function rowsOf(
  store: Store,
  id: number,
  target: number | undefined,
  place: Place,
  opened: Opened,
): ValueRow[] {
  const { world, definition } = store;
  const entity = () => asEntity(world.handleOf(id));
  const term = (): Trait =>
    target === undefined
      ? definition.token
      : (new Pair(definition.token as never, world.handleOf(target), undefined, undefined) as never);
  // An ordered list follows its relation, and not writes to its indices.
  const isFixed = definition.kind === 'ordered';
  const writer = new RowWriter(world, opened, isFixed ? undefined : () => entity().changed(term()));
  const row = target === undefined ? id : store.rowOfPair(world.running(), id, target);

  if (definition.storage.kind === 'aos') {
    const value = (store.data as unknown[])[row];
    if (writer.hasEntries(value)) writer.addEntries(place, value);
    else writer.addValue(place, 'value', value, (next) => entity().set(term(), next as never));
  } else if (store.hasData) {
    for (const field of definition.storage.fields) {
      const column = (store.data as FieldArrays)[field.name];
      const set: Setter = (value) => entity().set(term(), { [field.name]: value } as never);
      if (field.Column) writer.addCells(place, field.name, typedCells(world, field, column, id, set));
      else writer.addValue(place, field.name, column[row], set);
    }
  } else {
    // A target with a store has a handle already, since that is the store's key.
    const handle = target === undefined ? undefined : world.handles[target];
    const data = store.isRelation ? handle && store.dataFor(handle) : store.data;
    const isMap = isInstance(data, Map) && sizeOf(data) !== undefined;
    if (isMap && Map.prototype.has.call(data, id)) writer.addMapValue(place, 'value', data, id);
    else for (const [name, column] of columnsOf(data, id)) writer.addProperty(place, name, column, id);
  }
  return writer.rows;
}

function pairRowsOf(store: Store, id: number, place: Place, opened: Opened): ValueRow[] {
  const { world } = store;
  const shown = opened.get(place.key) ?? PAGE;
  const { ids, count } = targetIdsOf(store, id, shown);
  const writer = new RowWriter(world, opened, undefined);
  for (const target of ids) {
    const pair = placeIn(place, `#${target}`);
    writer.rows.push({ ...pair, label: 'target', cells: [entityCell(world, target, true)] });
    writer.rows.push(...rowsOf(store, id, target, pair, opened));
  }
  writer.addMore(place, shown, count);
  return writer.rows;
}

/** A living entity's components with their values. */
export function sectionsOf(world: WorldState, id: number, opened: Opened): Section[] {
  return storesOf(world)
    .filter((store) => store.has(id))
    .map((store) => {
      const { definition } = store;
      const place = { key: String(definition.index), name: definition.label, depth: -1 };
      const rows = store.isRelation
        ? pairRowsOf(store, id, place, opened)
        : rowsOf(store, id, undefined, place, opened);
      return { key: place.key, title: place.name, kind: kindOf(definition), rows };
    });
}

/**
 * Stores what the user has typed in one cell. It reads the entity anew, since the app may have replaced the object
 * that was shown.
 *
 * @returns Why the text was refused, if it was.
 */
export function editCell(
  world: WorldState,
  entity: EntityKey,
  opened: Opened,
  { rowKey, lane }: { rowKey: string; lane: number },
  text: string,
): string | undefined {
  const sections = isLiving(world, entity) ? sectionsOf(world, entity.id, opened) : [];
  const write = sections.flatMap(({ rows }) => rows).find(({ key }) => key === rowKey)?.cells[lane]?.write;
  if (write === undefined) return 'This value is gone, so nothing was changed.';
  try {
    write(text);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    // The value is written, and one of the app's listeners has thrown. That belongs in the app's console.
    reportError(error);
    return undefined;
  }
}
