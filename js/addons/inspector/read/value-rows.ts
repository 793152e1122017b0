import type { WorldState } from '../../../core/extension.js';
import { noteCell, numberCell, valueCell, type Cell, type Setter } from './cells.js';
import {
  entriesOf,
  isInstance,
  isList,
  isObject,
  lengthOf,
  ownKeys,
  ownProperty,
  ownValue,
  sizeOf,
  typedArrayName,
  type List,
} from './own-data.js';

/** How many entries an object shows when it is opened, and how many more each time that the user asks. */
export const PAGE = 30;
/** A list of up to this many numbers is shown as a vector, on one row. */
const MAX_LANES = 4;

/** By a row's key, how many of its entries are shown. A row that is not here is closed. */
export type Opened = ReadonlyMap<string, number>;

export interface ValueRow {
  /** Its path, which stays the same from one reading to the next. */
  readonly key: string;
  readonly label: string;
  /** The path for people, such as `Body position x`. */
  readonly name: string;
  readonly depth: number;
  readonly cells: readonly Cell[];
  /** For an object, how many of its entries are shown. */
  readonly shown?: number;
  /** For the row that follows the shown entries of the object at `key`: how many they are, and how many are not. */
  readonly more?: { readonly key: string; readonly shown: number; readonly hidden: number };
}

/** Where some rows belong. */
export type Place = Pick<ValueRow, 'key' | 'name' | 'depth'>;

/** Lists the values of one component, with the entries of each object that the user has opened. */
export class RowWriter {
  readonly rows: ValueRow[] = [];
  readonly #world: WorldState;
  readonly #opened: Opened;
  /** Reports a write within a value. Without it, nothing within a value can be edited. */
  readonly #reportChange: (() => void) | undefined;

  constructor(world: WorldState, opened: Opened, reportChange: (() => void) | undefined) {
    this.#world = world;
    this.#opened = opened;
    this.#reportChange = reportChange;
  }

  addCells(parent: Place, label: string, cells: readonly Cell[]): void {
    this.rows.push({ ...placeIn(parent, label), label, cells });
  }

  /** `array` names the TypedArray that holds the value, if one does. */
  addValue(parent: Place, label: string, value: unknown, set?: Setter, array?: string): void {
    if (isList(value) && isVector(value)) return this.addCells(parent, label, this.#lanesOf(value));
    const cells = [valueCell(this.#world, value, array, set)];
    if (!this.hasEntries(value)) return this.addCells(parent, label, cells);
    const place = placeIn(parent, label);
    const shown = this.#opened.get(place.key) ?? 0;
    this.rows.push({ ...place, label, cells, shown });
    if (shown > 0) this.addEntries(place, value);
  }

  addProperty(parent: Place, label: string, holder: object, key: string | number): void {
    const property = ownProperty(holder, key);
    if (property !== undefined && !('value' in property))
      return this.addCells(parent, label, [noteCell('a getter, not run')]);
    const set = property?.writable ? this.#setter((value) => Reflect.set(holder, key, value)) : undefined;
    this.addValue(parent, label, property?.value, set, typedArrayName(holder));
  }

  addMapValue(parent: Place, label: string, map: Map<unknown, unknown>, key: unknown): void {
    const set = this.#setter((value) => Map.prototype.set.call(map, key, value));
    this.addValue(parent, label, Map.prototype.get.call(map, key), set);
  }

  hasEntries(value: unknown): value is object {
    return isObject(value) && !isInstance(value, this.#world.Handle);
  }

  addEntries(place: Place, holder: object): void {
    const shown = this.#opened.get(place.key) ?? PAGE;
    let count = sizeOf(holder);
    if (count !== undefined) {
      entriesOf(holder, shown).forEach(([key, value], i) => {
        if (!isInstance(holder, Map)) return this.addValue(place, String(i), value);
        // Two keys can have one text, and the position tells their rows apart.
        const entry = { ...place, key: `${place.key}/${i}` };
        this.addMapValue(entry, valueCell(this.#world, key, undefined).text, holder, key);
      });
    } else if (isList(holder)) {
      count = lengthOf(holder);
      for (let i = 0; i < Math.min(count, shown); i++) this.addProperty(place, String(i), holder, i);
    } else {
      const keys = ownKeys(holder);
      count = keys.length;
      for (const key of keys.slice(0, shown)) this.addProperty(place, key, holder, key);
    }
    this.addMore(place, shown, count);
  }

  addMore({ key, name, depth }: Place, shown: number, count: number): void {
    if (count <= shown) return;
    const more = { key, shown, hidden: count - shown };
    this.rows.push({ key: `${key}+`, label: '', name, depth: depth + 1, cells: [], more });
  }

  #lanesOf(vector: List): Cell[] {
    return Array.from({ length: lengthOf(vector) }, (_, lane) => {
      const set = this.#setter((value) => Reflect.set(vector, lane, value));
      const isWritable = ownProperty(vector, lane)!.writable;
      return numberCell(vector[lane] as number, typedArrayName(vector), isWritable ? set : undefined);
    });
  }

  #setter(store: Setter): Setter | undefined {
    const reportChange = this.#reportChange;
    if (reportChange === undefined) return undefined;
    return (value) => {
      store(value);
      reportChange();
    };
  }
}

export function placeIn({ key, name, depth }: Place, label: string): Place {
  return { key: `${key}/${JSON.stringify(label)}`, name: `${name} ${label}`, depth: depth + 1 };
}

function isVector(list: List): boolean {
  const length = lengthOf(list);
  if (length === 0 || length > MAX_LANES) return false;
  return Array.from({ length }, (_, lane) => ownValue(list, lane)).every((lane) => typeof lane === 'number');
}
