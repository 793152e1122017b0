import { createWorld, getStore, isTypedField, isTypedSchema, relation, trait, types } from 'parvi';
import type { ConsistentSchema, Entity, ExtractSchema, ExtractStore, IsTag, RelationSchema } from 'parvi';
import type { TagTrait, Trait, TraitRecord, TraitValue, TypedField } from 'parvi';
import { expectTypeOf, test } from 'vitest';

const world = createWorld();
const entity = world.spawn();
const Position = trait({ x: types.f32(), y: types.f32(1) });

test('each helper gives its own TypedArray, of numbers or of bigints', () => {
  const { f32, f64, i8, i16, i32, i64, u8, u8c, u16, u32, u64 } = types;
  const Floats = trait({ a: f32(), b: f64() });
  const Signed = trait({ a: i8(), b: i16(), c: i32(), d: i64(1n) });
  const Unsigned = trait({ a: u8(), b: u8c(), c: u16(), d: u32(), e: u64() });

  expectTypeOf(getStore(world, Floats)).toEqualTypeOf<{ a: Float32Array; b: Float64Array }>();
  expectTypeOf(getStore(world, Signed)).toEqualTypeOf<{
    a: Int8Array;
    b: Int16Array;
    c: Int32Array;
    d: BigInt64Array;
  }>();
  expectTypeOf(getStore(world, Unsigned)).toEqualTypeOf<{
    a: Uint8Array;
    b: Uint8ClampedArray;
    c: Uint16Array;
    d: Uint32Array;
    e: BigUint64Array;
  }>();
  expectTypeOf(entity.get(Signed)).toEqualTypeOf<
    { a: number; b: number; c: number; d: bigint } | undefined
  >();
  expectTypeOf(entity.get(Unsigned)!.e).toEqualTypeOf<bigint>();

  // @ts-expect-error A 64-bit integer takes a bigint.
  i64(1);
  // @ts-expect-error A float takes a number.
  f32(1n);
  // @ts-expect-error The same holds for values.
  Signed({ d: 1 });
});

test('values are some of the fields, as numbers', () => {
  entity.add(Position, Position(), Position({ x: 1 }));
  entity.set(Position, { y: 1 });
  entity.set(Position, (previous) => {
    expectTypeOf(previous).toEqualTypeOf<{ x: number; y: number }>();
    return { x: previous.y };
  });
  // @ts-expect-error There is no such field.
  Position({ z: 1 });
  // @ts-expect-error A field takes a number.
  entity.set(Position, { x: '1' });
  // @ts-expect-error A value is not a descriptor.
  Position({ x: types.f32() });
});

test('plain defaults are widened, and callbacks give their results', () => {
  const Hero = trait({ hp: 1, name: '', isReady: false, bag: () => [] as string[] });
  expectTypeOf<TraitRecord<typeof Hero>>().toEqualTypeOf<{
    hp: number;
    name: string;
    isReady: boolean;
    bag: string[];
  }>();
  expectTypeOf(getStore(world, Hero)).toEqualTypeOf<{
    hp: number[];
    name: string[];
    isReady: boolean[];
    bag: string[][];
  }>();
  // @ts-expect-error Every entity would share the object.
  trait({ nested: { x: 0 } });
});

test('a union or an entity can be the type of a field', () => {
  const Order = trait({ kind: 'idle' as 'idle' | 'go', to: null as Entity | null });
  expectTypeOf(entity.get(Order)!).toEqualTypeOf<{ kind: 'idle' | 'go'; to: Entity | null }>();
  // @ts-expect-error It is not in the union.
  Order({ kind: 'stop' });
});

test('a factory trait holds whole values', () => {
  const Born = trait(() => new Date());
  expectTypeOf(entity.get(Born)).toEqualTypeOf<Date | undefined>();
  expectTypeOf(getStore(world, Born)).toEqualTypeOf<Date[]>();
  // @ts-expect-error A part will not do.
  entity.set(Born, {});
});

test('a mixed schema does not compile', () => {
  // @ts-expect-error A typed field and a plain one.
  trait({ x: types.f32(), y: 0 });
  // @ts-expect-error A typed field and a callback.
  trait({ x: types.f32(), y: () => 0 });
  // @ts-expect-error Options do not help.
  trait({ x: types.f32(), y: 0 }, { capacity: 8 });
  expectTypeOf<ConsistentSchema<{ x: TypedField; y: number }>>().toBeNever();
});

test('options belong to buffer traits alone', () => {
  const Bullet = trait({ x: types.f32() }, { capacity: 8, fixed: true, buffer: SharedArrayBuffer });
  expectTypeOf(getStore(world, Bullet).x).toEqualTypeOf<Float32Array>();
  trait({ x: types.f32() }, { buffer: ArrayBuffer });
  // @ts-expect-error A plain trait.
  trait({ x: 0 }, { capacity: 8 });
  // @ts-expect-error A factory trait.
  trait(() => 0, { fixed: true });
  // @ts-expect-error A tag.
  trait(undefined, { buffer: SharedArrayBuffer });
  // @ts-expect-error An unknown option.
  trait({ x: types.f32() }, { size: 8 });
  // @ts-expect-error Not a kind of buffer.
  trait({ x: types.f32() }, { buffer: Float32Array });
});

test('a relation store takes no typed field', () => {
  // @ts-expect-error All typed.
  relation({ store: { amount: types.f32() } });
  // @ts-expect-error One typed, and exclusive.
  relation({ exclusive: true, store: { plain: 0, amount: types.f32() } });
  expectTypeOf<RelationSchema<{ amount: TypedField }>>().toBeNever();
});

test('an entity indexes a store, but a number is not an entity', () => {
  const store = getStore(world, Position);
  for (const eid of world.query(Position)) store.x[eid] += 1;
  expectTypeOf<number>().not.toExtend<Entity>();
});

test('the helper types take a trait apart', () => {
  type Schema = ExtractSchema<typeof Position>;
  expectTypeOf<Schema['x']>().toEqualTypeOf<TypedField<Float32ArrayConstructor>>();
  expectTypeOf<TraitValue<Schema>>().toEqualTypeOf<{ x?: number; y?: number }>();
  expectTypeOf<ExtractStore<typeof Position>>().toEqualTypeOf<{ x: Float32Array; y: Float32Array }>();
  expectTypeOf<[IsTag<TagTrait>, IsTag<typeof Position>]>().toEqualTypeOf<[true, false]>();
  expectTypeOf(trait()).toEqualTypeOf<TagTrait>();
  expectTypeOf(Position).toExtend<Trait>();
});

test('the guards narrow', () => {
  const value = {} as unknown;
  if (isTypedField(value)) expectTypeOf(value.default).toEqualTypeOf<unknown>();
  if (isTypedSchema(value)) expectTypeOf(value.any).toEqualTypeOf<TypedField>();
});
