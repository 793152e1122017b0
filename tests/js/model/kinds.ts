import type * as Parvi from 'parvi';
import type { Recipe } from './prefabs.js';
import type { Random } from './random.js';

export type Api = typeof Parvi;
export type Fields = Record<string, unknown>;

interface Field {
  initial: unknown;
  samples: readonly unknown[];
  /** What the store makes of a value. */
  stored?: (value: any) => unknown;
  /** Reads a column that does not simply hold the value at the id. */
  read?: (column: any, id: number) => unknown;
}

/** A component of any style or a relation, beside what the reference needs to know of it. */
export interface Kind {
  name: string;
  real: any;
  fields: Record<string, Field>;
  /** Whether its value is one object from a factory. */
  isWhole?: boolean;
  isClass?: boolean;
  /** Whether what it is given goes to its hooks alone. */
  takesParams?: boolean;
  /** Whether its store, or that of each target, is a `Ledger`. */
  hasLedger?: boolean;
  /** Also true of `IsA(Wildcard)`, which has no recipe. */
  isPrefab?: boolean;
  recipe?: Recipe;
  isRelation?: boolean;
  isExclusive?: boolean;
  autoDestroy?: 'orphan' | 'target';
  fixedCapacity?: number;
  /** Whether a `Changed` has named it. */
  isFollowed?: boolean;
}

export const hasData = (kind: Kind) => Object.keys(kind.fields).length > 0;

const NUMBERS = [0, 1, -2, 0.1, 300, 70_000, NaN];
export const plain = (initial: unknown): Field => ({
  initial,
  samples: [1, 2, 'text', null, undefined, NaN],
});
const typed = (Column: any, initial: unknown, samples: readonly unknown[] = NUMBERS): Field => ({
  initial,
  samples,
  stored: (value) => Column.of(value)[0],
});

const vector = (initial: number[]): Field => ({
  initial,
  samples: [[0, 0, 0], [1.5, 2, 3], [0.1, NaN, -2], Float64Array.of(4, 5, 0.1)],
  stored: (value) => [...Float32Array.from(value)],
  read: (column, id) => [...column.subarray(3 * id, 3 * id + 3)],
});
const flag = (initial: boolean): Field => ({
  initial,
  samples: [false, true],
  stored: Boolean,
  read: (column, id) => [false, true][column[id]],
});

/** Some 50 new traits and relations, of every kind. Each of their factories calls `onFactory`. */
export function makeKinds({ trait, relation, types }: Api, onFactory: () => void): Kind[] {
  const made = (value: () => unknown) => () => (onFactory(), value());
  const shapes = {
    Tag: { schema: undefined, fields: {} },
    Plain: { schema: { x: 0, 'a "b"': 'none' }, fields: { x: plain(0), 'a "b"': plain('none') } },
    Made: { schema: { x: 5, y: made(() => 7) }, fields: { x: plain(5), y: plain(7) } },
    Whole: { schema: made(() => ({ n: 3 })), fields: { n: plain(3) }, isWhole: true },
  };
  const kinds: Kind[] = [];
  for (let copy = 0; copy < 4; copy++) {
    for (const [name, { schema, ...shape }] of Object.entries(shapes)) {
      kinds.push({ name: name + copy, real: trait(schema as any), ...shape });
    }
    kinds.push({
      name: `Buffer${copy}`,
      real: trait({ x: types.f32(1.5), y: types.i16(-4) }, { capacity: copy + 1 }),
      fields: { x: typed(Float32Array, 1.5), y: typed(Int16Array, -4) },
    });
    kinds.push({
      name: `Vector${copy}`,
      real: trait({ at: types.vec3([1.5, 2, 3]), isOn: types.bool(true) }, { capacity: copy + 1 }),
      fields: { at: vector([1.5, 2, 3]), isOn: flag(true) },
    });
  }
  kinds.push({
    name: 'Wide',
    real: trait({ big: types.i64(9n), level: types.u8c(2), exact: types.f64() }, { capacity: 5 }),
    fields: {
      big: typed(BigInt64Array, 9n, [0n, -1n, 2n ** 60n]),
      level: typed(Uint8ClampedArray, 2),
      exact: typed(Float64Array, 0),
    },
  });
  kinds.push({
    name: 'Fixed',
    real: trait({ x: types.u32(8) }, { capacity: 6, fixed: true }),
    fields: { x: typed(Uint32Array, 8) },
    fixedCapacity: 6,
  });
  for (const [name, { schema, ...shape }] of Object.entries(shapes)) {
    for (const isExclusive of [false, true]) {
      for (const autoDestroy of [undefined, 'orphan', 'target'] as const) {
        kinds.push({
          name: `${isExclusive ? 'One' : 'Many'}${name}${autoDestroy ? `_${autoDestroy}` : ''}`,
          real: relation({ store: schema as any, exclusive: isExclusive, autoDestroy }),
          isRelation: true,
          isExclusive,
          autoDestroy,
          ...shape,
        });
      }
    }
  }
  return kinds;
}

/** Values for some of a kind's fields, or for all where they replace a whole value. */
export function randomFields(random: Random, kind: Kind): Fields {
  if (kind.takesParams) return { [random.pick(['p', 'q'])]: random.below(100) };
  const given = Object.entries(kind.fields).filter(() => kind.isWhole || random.oneIn(2));
  return Object.fromEntries(given.map(([name, field]) => [name, random.pick(field.samples)]));
}

/** The record that results from writing `given` over `record`, or over the defaults. */
export function written(kind: Kind, given: Fields = {}, record?: Fields): Fields {
  const result: Fields = {};
  for (const [name, { initial, stored }] of Object.entries(kind.fields)) {
    if (name in given) result[name] = stored ? stored(given[name]) : given[name];
    else result[name] = record ? record[name] : initial;
  }
  return result;
}

/** A record as text, for comparing and for traces. */
export function show(record: unknown): string {
  if (typeof record !== 'object' || record === null) return String(record);
  const fields = Object.entries(record).map(([name, value]) => `${name}: ${String(value)}`);
  return `{${fields.join(', ')}}`;
}
