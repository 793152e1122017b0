// The generic helpers that koota apps and libraries write. tests/js/koota/types.test.ts compiles them against koota too.
import { createAdded, createChanged, createQuery, getStore, Not, Or, ordered, relation, trait } from 'parvi';
import type * as Lib from 'parvi';
import type {
  ConfigurableTrait,
  Entity,
  ExtractSchema,
  InstancesFromParameters,
  Query,
  QueryParameter,
  QueryResult,
  Relation,
  RelationPair,
  Schema,
  Trait,
  TraitRecord,
  TraitValue,
  World,
} from 'parvi';
import { useHas, useQuery, useTrait, useTraitEffect } from 'parvi/react';
import { expectTypeOf } from 'vitest';

declare const world: World;
declare const entity: Entity;
type Point = { x: number; y: number };
const Position = trait({ x: 0, y: 0 });
const Items = trait(() => new Set<string>());
const Tag = trait();
const Owes = relation({ store: { amount: 0 } });

function need<T extends Trait>(from: Entity, wanted: T): TraitRecord<ExtractSchema<T>> {
  return from.get(wanted)!;
}
expectTypeOf(need(entity, Position)).toEqualTypeOf<Point>();

function inferred<T extends Trait>(from: World, wanted: T) {
  return from.get(wanted);
}
expectTypeOf(inferred(world, Items)).toEqualTypeOf<Set<string> | undefined>();

function upsert<T extends Trait>(to: Entity, wanted: T, value: TraitValue<ExtractSchema<T>>): void {
  if (to.has(wanted)) to.set(wanted, value);
  else to.add(wanted(value));
  to.changed(wanted);
}
upsert(entity, Position, { x: 1 });
// @ts-expect-error: no such field
upsert(entity, Position, { z: 1 });

function update<T extends Trait>(to: Entity, wanted: T, next: Lib.SetTraitCallback<T>): void {
  to.set(wanted, next);
  world.set(wanted, next);
}
update(entity, Position, ({ x }) => ({ y: x }));

function bySchema<S extends Schema>(wanted: Trait<S>, value: TraitValue<S>) {
  world.spawn(wanted(value));
  return entity.get(wanted);
}
expectTypeOf(bySchema(Position, { x: 1 })).toEqualTypeOf<Point | undefined>();

function named<S extends Schema>(name: string, schema: S) {
  return Object.assign(trait(schema), { label: name });
}
expectTypeOf(entity.get(named('position', { x: 0, y: 0 }))!.x).toEqualTypeOf<number>();

const fromFactory = <Value extends object>(make: () => Value) => trait(make);
expectTypeOf(entity.get(fromFactory(() => new Date()))).toEqualTypeOf<Date | undefined>();
const holding = <Value>(make: () => Value) => trait({ value: make });
expectTypeOf(entity.get(holding(() => new Date()))!.value).toEqualTypeOf<Date>();
const bounded = <Value extends number | string>(value: Value) => trait({ value });
const numbers = (schema: Record<string, number>) => trait(schema);
const anyTrait = (schema: Schema): Trait => trait(schema);
const withStore = <Value extends number | string>(n: Value) => relation({ store: { n }, exclusive: true });
expectTypeOf(entity.get(withStore<number>(0)(entity))!.n).toEqualTypeOf<number>();

function copy(from: Entity, to: Entity, traits: Iterable<Trait>): void {
  for (const each of traits) {
    to.add(each(from.get(each)));
    to.set(each, from.get(each)!);
    Object.keys(each.schema);
  }
}
copy(entity, entity, world.traits);

const registry: Record<string, Trait> = { Position, Items, Tag, Ordered: ordered(Owes) };
const relations: Relation[] = [Owes, relation()];
const pairs: RelationPair[] = [Owes(entity), Owes('*'), Owes(Tag)];
const prefab: ConfigurableTrait[] = [Position({ x: 1 }), Items, Tag, Owes(entity, { amount: 1 })];
const spawnWith = (...extra: ConfigurableTrait[]) => world.spawn(...prefab, ...extra);
const tuple: Lib.TraitTuple<typeof Position> = Position({ x: 1 });
const annotated: Trait<Point> = Position;
const tag: Lib.TagTrait = Tag;
const owes: Relation<Trait<{ amount: number }>> = Owes;
const list: Lib.OrderedTrait = ordered(Owes);
const modifiers: Lib.QueryModifier[] = [Not, Or, createAdded(), createChanged()];
const options: Lib.WorldOptions = { traits: prefab, lazy: true };

function ancestors<T extends Trait>(from: Entity, link: Relation<T>): Entity[] {
  const parent = from.targetFor(link);
  world.onAdd(link, (source, target) => source.remove(link(target)));
  world.query(link('*'), createAdded()(link));
  return parent ? [parent, ...ancestors(parent, link)] : [];
}
const dataOf = <T extends Trait>(link: Relation<T>, target: Lib.RelationTarget) => entity.get(link(target));
expectTypeOf(dataOf(Owes, entity)).toEqualTypeOf<{ amount: number } | undefined>();

function system<T extends QueryParameter[]>(
  terms: [...T],
  step: (state: InstancesFromParameters<T>, each: Entity) => void,
) {
  const query: Query<T> = createQuery(...terms);
  world.onQueryAdd(query, () => {});
  return (): QueryResult<T> => world.query(query).updateEach(step);
}
system([Position, Tag, Items], (state) => expectTypeOf(state).toEqualTypeOf<[Point, Set<string>]>());

function eachOne<T extends Trait>(wanted: T) {
  const Changed = createChanged();
  world.query(Changed(wanted), Not(wanted), Or(wanted, Tag));
  world.onChange(wanted, (each) => each.get(wanted));
  world.query(Position, wanted).updateEach(([position]) => position.x++);
  return world.query(wanted);
}
eachOne(Position).readEach(([position]) => position.x satisfies number);

const without = <T extends Trait[]>(...traits: T) => world.query(Position, Not(...traits));
without(Tag, Items).readEach((state) => expectTypeOf(state).toEqualTypeOf<[Point]>());
const count = (...terms: QueryParameter[]): number => world.query(...terms).length;
count(Not(...Object.values(registry)), Or(...Object.values(registry)), ...pairs);
const everyone: readonly Entity[] = world.query(Position);
const results: QueryResult<[typeof Position]> = world.query(Position);
const storeOf = <T extends Trait>(wanted: T): Lib.ExtractStore<T> => getStore(world, wanted);

function useRequired<T extends Trait>(target: Entity, wanted: T): TraitRecord<T> {
  useTraitEffect(target, wanted, (value: TraitRecord<T> | undefined) => value);
  useHas(target, wanted);
  return useTrait(target, wanted)!;
}
expectTypeOf(useRequired(entity, Position)).toEqualTypeOf<Point>();
const useAll = <T extends QueryParameter[]>(...terms: T): QueryResult<T> => useQuery(...terms);

// The exported helper types
expectTypeOf<ExtractSchema<typeof Position>>().toEqualTypeOf<Point>();
expectTypeOf<ExtractSchema<typeof Owes>>().toEqualTypeOf<{ amount: number }>();
expectTypeOf<TraitValue<Point>>().toEqualTypeOf<Partial<Point>>();
expectTypeOf<TraitRecord<Point>>().toEqualTypeOf<Point>();
expectTypeOf<TraitRecord<() => Date>>().toEqualTypeOf<Date>();
expectTypeOf<Lib.Store<Point>>().toEqualTypeOf<{ x: number[]; y: number[] }>();
expectTypeOf<Lib.Norm<{ on: true }>>().toEqualTypeOf<{ on: boolean }>();
expectTypeOf<[Lib.IsTag<typeof Tag>, Lib.ExtractIsTag<typeof Position>]>().toEqualTypeOf<[true, false]>();
expectTypeOf<Lib.IsNotModifier<Lib.Modifier<[typeof Tag], 'not'>>>().toEqualTypeOf<true>();
expectTypeOf<Lib.StoresFromParameters<[typeof Items]>>().toEqualTypeOf<[Set<string>[]]>();
expectTypeOf<Lib.TraitInstance<typeof Position>['store']>().toEqualTypeOf<{ x: number[]; y: number[] }>();
expectTypeOf<Parameters<typeof Position>[0]>().toEqualTypeOf<Partial<Point> | undefined>();
expectTypeOf<ReturnType<Lib.Actions<{ go: () => void }>>>().toEqualTypeOf<{ go: () => void }>();
type SchemaOf<T> = T extends Trait<infer S> ? S : never;
expectTypeOf<SchemaOf<typeof Position>>().toEqualTypeOf<Point>();
type StoreTraitOf<T> = T extends Relation<infer Own> ? Own : never;
expectTypeOf<TraitRecord<StoreTraitOf<typeof Owes>>>().toEqualTypeOf<{ amount: number }>();
