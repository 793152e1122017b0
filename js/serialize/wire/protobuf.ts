import { describe, failure } from '../../base/errors.js';
import type { EcsType } from './ecs-type.js';
import { badBytes, misfit, reasonOf, tooDeep, underField } from './faults.js';
import { MAX_DEPTH } from './limits.js';
import { float32, float64, int32, int64, uint32, uint64 } from './numbers.js';

/** What `protobufType` uses of a protobufjs `Type`, as `root.lookupType` returns it. */
export interface ProtobufMessageType {
  readonly name: string;
  readonly fieldsArray: readonly unknown[];
  /** Says what is wrong with a message, or returns `null`. */
  verify(message: Record<string, unknown>): string | null;
  /** Writes a message. */
  encode(message: Record<string, unknown>): {
    /** The bytes. */
    finish(): Uint8Array;
  };
  /** Reads a message. */
  decode(bytes: Uint8Array): object;
}

/** What is used of a protobufjs `Field`. */
interface Field {
  readonly name: string;
  readonly type: string;
  readonly keyType?: string;
  readonly repeated: boolean;
  readonly map: boolean;
  readonly partOf: unknown;
  /** A message, an enum, or nothing for a scalar. */
  readonly resolvedType: Partial<ProtobufMessageType> | null;
  resolve(): Field;
}

type Fields = Record<string, unknown>;
type Convert = (field: Field, value: unknown, depth: number) => unknown;

const fieldsOf = (type: Partial<ProtobufMessageType>): Field[] =>
  (type.fieldsArray as Field[]).map((field) => field.resolve());
const isUnsigned = (type: string): boolean => type.startsWith('uint') || type.startsWith('fixed');
const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && Object.prototype.toString.call(value) === '[object Object]';

/** Converts a field's one value, or each of its list or map. */
function convertField(field: Field, value: unknown, depth: number, convert: Convert): unknown {
  if (field.map) {
    if (!isObject(value)) throw misfit(value, 'a protobuf map', 'a plain object');
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([key, item]) => [key, underField(key, () => convert(field, item, depth))]),
    );
  }
  if (!field.repeated) return convert(field, value, depth);
  if (!Array.isArray(value)) throw misfit(value, 'a repeated field', 'an array');
  return Array.from(value, (item, index) => underField(index, () => convert(field, item, depth)));
}

/** A checked scalar as protobufjs takes it. Left to itself, protobufjs wraps numbers and coerces the rest. */
function toScalar(type: string, value: unknown): unknown {
  if (type === 'float') return float32(value as number);
  if (type === 'double') return float64(value as number);
  if (type.endsWith('32')) return (isUnsigned(type) ? uint32 : int32)(value as number);
  if (type.endsWith('64')) {
    const exact = Number.isSafeInteger(value) ? BigInt(value as number) : (value as bigint);
    const bits = (isUnsigned(type) ? uint64 : int64)(exact);
    return { low: Number(BigInt.asIntN(32, bits)), high: Number(BigInt.asIntN(32, bits >> 32n)) };
  }
  const wanted = type === 'bytes' ? 'Uint8Array' : type === 'bool' ? 'boolean' : 'string';
  if (type === 'bytes' ? value instanceof Uint8Array : typeof value === wanted) return value;
  throw misfit(value, `protobuf's ${type}`, `a ${wanted}`);
}

function checkKeys({ keyType = '' }: Field, map: Fields): void {
  if (!/(32|64)$/.test(keyType)) return;
  for (const key of Object.keys(map)) {
    const number = !/^-?\d+$/.test(key) ? key : keyType.endsWith('64') ? BigInt(key) : Number(key);
    underField(key, () => toScalar(keyType, number));
  }
}

const toWire: Convert = ({ resolvedType, type }, value, depth) => {
  if (resolvedType?.fieldsArray) return toMessage(resolvedType, value, depth + 1);
  return toScalar(resolvedType ? 'int32' : type, value);
};

function toMessage(type: Partial<ProtobufMessageType>, value: unknown, depth: number): Fields {
  if (!isObject(value)) throw misfit(value, `the message ${type.name}`, 'an object with its fields');
  if (depth >= MAX_DEPTH) throw tooDeep();
  const message: Fields = {};
  for (const field of fieldsOf(type)) {
    const given =
      field.name in Object.prototype && !Object.hasOwn(value, field.name) ? null : value[field.name];
    if (given == null) continue;
    underField(field.name, () => {
      message[field.name] = convertField(field, given, depth, toWire);
      if (field.map) checkKeys(field, given as Fields);
    });
  }
  return message;
}

const fromWire: Convert = ({ resolvedType, type }, value, depth) => {
  if (resolvedType?.fieldsArray) return fromMessage(resolvedType, (value ?? {}) as Fields, depth + 1);
  if (resolvedType) return value;
  if (type === 'bytes') return new Uint8Array(value as Uint8Array);
  return type.endsWith('64') ? BigInt(String(value)) : value;
};

/** protobufjs gives a 64-bit key as eight characters, a byte in each, where its own encoder takes digits too. */
function withDecimalKeys(map: Fields, keyType: string): Fields {
  const decimal = (hash: string): string => {
    const bits = [...hash].reduceRight((sum, byte) => (sum << 8n) | BigInt(byte.charCodeAt(0)), 0n);
    return String(isUnsigned(keyType) ? bits : BigInt.asIntN(64, bits));
  };
  return Object.fromEntries(
    Object.entries(map).map(([key, item]) => [key.length === 8 ? decimal(key) : key, item]),
  );
}

function fromMessage(type: Partial<ProtobufMessageType>, message: Fields, depth: number): Fields {
  if (depth >= MAX_DEPTH) throw tooDeep();
  const entries: [string, unknown][] = [];
  for (const field of fieldsOf(type)) {
    const { name, keyType } = field;
    // A decoded message inherits its defaults. A nested message, an `optional` and a `oneof` have none.
    const hasDefault = field.repeated || field.map || !(field.partOf || field.resolvedType?.fieldsArray);
    if (!hasDefault && !Object.hasOwn(message, name)) continue;
    const stored = keyType?.endsWith('64')
      ? withDecimalKeys(message[name] as Fields, keyType)
      : message[name];
    entries.push([name, underField(name, () => convertField(field, stored, depth, fromWire))]);
  }
  return Object.fromEntries(entries);
}

/**
 * A type that travels as a protobuf message, after its length, so that fields can be added and retired. Values are
 * plain objects, with bigints for the 64-bit integers. A field that was not sent reads as its default.
 *
 * @example
 * const { root } = protobuf.parse('syntax = "proto3"; message Box { bool visible = 1; }');
 * const BoxShape = protobufType<{ visible: boolean }>(root.lookupType('Box'));
 */
export function protobufType<T extends object = Record<string, unknown>>(
  type: ProtobufMessageType,
): EcsType<T> {
  if (!Array.isArray((type as Partial<ProtobufMessageType> | undefined)?.fieldsArray)) {
    throw failure(
      `protobufType was given ${describe(type)}. Pass a protobufjs Type, such as root.lookupType('Name').`,
      TypeError,
    );
  }
  return {
    serialize(value, builder) {
      const message = toMessage(type, value, 0);
      const fault = type.verify(message);
      if (fault !== null)
        throw failure(`the value is no ${type.name} (${fault}). Correct that field.`, TypeError);
      builder.writeBuffer(type.encode(message).finish());
    },
    deserialize(reader) {
      // A copy, because browsers refuse to decode text in shared memory.
      const bytes = reader.readBuffer().slice();
      let message: object;
      try {
        message = type.decode(bytes);
      } catch (error) {
        throw badBytes(`protobufjs cannot read a ${type.name} (${reasonOf(error)})`);
      }
      return fromMessage(type, message as Fields, 0) as T;
    },
  };
}
