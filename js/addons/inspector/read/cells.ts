// One value as text, and the way back.

import type { WorldState } from '../../../core/extension.js';
import { nameOf } from '../../../core/util/names.js';
import { classNameOf, isInstance, isList, isObject, lengthOf, ownValue, sizeOf } from './own-data.js';

export interface Cell {
  /** `note` is a description, such as `Array(3)`. `empty` is `null` or `undefined`. */
  readonly type: 'number' | 'string' | 'boolean' | 'entity' | 'empty' | 'note';
  readonly text: string;
  /** The living entity that it names. */
  readonly link?: number;
  /** Checks a text and stores its value. It is good until the app next runs. */
  readonly write?: (text: string) => void;
}

/** What a parser throws. Its message is for the user to read beside the field. */
export class Refusal extends Error {}

/** Stores a checked value, and reports the change. */
export type Setter = (value: unknown) => void;

/** A longer string is cut short, and so cannot be edited. */
const MAX_TEXT = 1000;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function parseFloating(text: string, isF32: boolean): number {
  if (/^[+-]?Infinity$/.test(text)) return Number(text);
  if (!DECIMAL.test(text)) throw new Refusal('This field holds a number. Type one such as 1.5 or -2e3.');
  if (Number.isFinite(isF32 ? Math.fround(Number(text)) : Number(text))) return Number(text);
  throw new Refusal(`That is too large for this field. Stay within ±${isF32 ? '3.4e38' : '1.7e308'}.`);
}

/** `array` is the name of the TypedArray that will hold it, which would wrap it in silence. */
function parseWhole(text: string, array: string | undefined): bigint {
  const value = /^[+-]?\d+n?$/.test(text) ? BigInt(text.replace('n', '')) : undefined;
  if (array === undefined) {
    if (value === undefined) throw new Refusal('This field holds a bigint. Type a whole number.');
    return value;
  }
  const count = 1n << BigInt(/\d+/.exec(array)![0]);
  const least = array.includes('Uint') ? 0n : -count / 2n;
  if (value !== undefined && value >= least && value < least + count) return value;
  throw new Refusal(`This field holds a whole number from ${least} to ${least + count - 1n}.`);
}

/** The shortest text that reads back as the same 32-bit float. */
function f32Text(value: number): string {
  for (let digits = 6; digits < 9 && Number.isFinite(value); digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

/** `array` names the TypedArray that holds the value, if one does. */
export function numberCell(value: number | bigint, array: string | undefined, set?: Setter): Cell {
  const isF32 = array === 'Float32Array';
  const parse = (text: string): number | bigint => {
    if (typeof value === 'bigint') return parseWhole(text, array);
    return array === undefined || array.startsWith('Float')
      ? parseFloating(text, isF32)
      : Number(parseWhole(text, array));
  };
  const text = isF32 ? f32Text(value as number) : String(value);
  return { type: 'number', text, write: set && ((typed) => set(parse(typed.trim()))) };
}

/** Gives a living entity's handle. An empty text gives `undefined`. */
function parseEntity(world: WorldState, text: string): unknown {
  if (text === '' || text === 'none') return undefined;
  if (!/^#?\d+$/.test(text))
    throw new Refusal('This field holds an entity. Type its id, or nothing for none.');
  const id = Number(text.replace('#', ''));
  if (!world.isAlive(id)) throw new Refusal(`There is no entity #${id}. Type the id of a living one.`);
  return world.handleOf(id);
}

/** With no `id`, it names none. */
export function entityCell(world: WorldState, id: number | undefined, isAlive: boolean, set?: Setter): Cell {
  const text = id === undefined ? 'none' : isAlive ? `#${id}` : `#${id} (destroyed)`;
  const write = set && ((typed: string) => set(parseEntity(world, typed.trim())));
  return { type: 'entity', text, link: isAlive ? id : undefined, write };
}

/** For a field that holds nothing now, and so has no type to keep to. */
function parseLiteral(world: WorldState, text: string): unknown {
  if (text === 'undefined') return undefined;
  if (text.startsWith('#')) return parseEntity(world, text);
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal('Type JSON such as 3, true or "text", or an entity such as #12.');
  }
}

export function noteCell(text: string): Cell {
  return { type: 'note', text };
}

function describeObject(value: object): string {
  const size = isList(value) ? lengthOf(value) : sizeOf(value);
  return nameOf(value) ?? (size === undefined ? classNameOf(value) : `${classNameOf(value)}(${size})`);
}

/** Any JavaScript value. An edit keeps its type, and an object is only described. */
export function valueCell(world: WorldState, value: unknown, array: string | undefined, set?: Setter): Cell {
  if (typeof value === 'number' || typeof value === 'bigint') return numberCell(value, array, set);
  if (typeof value === 'boolean')
    return { type: 'boolean', text: String(value), write: set && ((text) => set(text === 'true')) };
  if (typeof value === 'string') {
    if (value.length > MAX_TEXT) return { type: 'string', text: `${value.slice(0, MAX_TEXT)}…` };
    // An input drops line breaks.
    return { type: 'string', text: value, write: /[\r\n]/.test(value) ? undefined : set };
  }
  if (value === undefined || value === null) {
    const write = set && ((text: string) => set(parseLiteral(world, text.trim())));
    return { type: 'empty', text: String(value), write };
  }
  if (isInstance(value, world.Handle)) {
    if (!world.owns(value as unknown)) return noteCell(`#${value.entityId} of world ${value.worldId}`);
    return entityCell(world, value.entityId, value.isAlive(), set);
  }
  if (isObject(value)) return noteCell(describeObject(value));
  if (typeof value === 'symbol') return noteCell(value.toString());
  const name = ownValue(value, 'name');
  return noteCell(nameOf(value) ?? `function ${typeof name === 'string' ? name : ''}`.trim());
}
