// A koota app. tests/js/koota/types.test.ts compiles this same text against koota itself.
import {
  createActions,
  createAdded,
  createChanged,
  createQuery,
  createRemoved,
  createWorld,
  getStore,
  IsExcluded,
  Not,
  Or,
  ordered,
  relation,
  shallowEqual,
  trait,
  universe,
  unpackEntity,
  cacheQuery,
  type Entity,
  type OrderedList,
  type TraitRecord,
  type World,
} from 'parvi';
import {
  useActions,
  useHas,
  useQuery,
  useQueryFirst,
  useTag,
  useTarget,
  useTargets,
  useTrait,
  useTraitEffect,
  useWorld,
  WorldProvider,
} from 'parvi/react';
import { createElement, type Key } from 'react';
import { Mesh, Vector3 } from 'three';
import { expectTypeOf } from 'vitest';

type Point = { x: number; y: number };
enum Team {
  red,
  blue,
}
interface Settings {
  volume: number | null;
  mode: 'easy' | 'hard';
}

const Position = trait({ x: 0, y: 0 });
const Velocity = trait(() => new Vector3());
const Model = trait(() => new Mesh());
const Maybe = trait(() => null as Mesh | null);
const Count = trait(() => 0);
const Stats = trait({ alive: true, name: '', big: 1n, team: Team.red as Team, items: () => [] as string[] });
const Aim = trait({ at: undefined as Entity | undefined, last: null as Entity | null, owner: 0 as Entity });
const Loose = trait({ value: null as any, done: () => () => {} });
const Typed = trait<{ stage: number | null; on: boolean }>({ stage: null, on: false });
const Options = trait<Pick<Settings, keyof Settings>>({ volume: null, mode: 'easy' });
const Optional = trait<{ label?: string }>({ label: undefined });
const Frozen = trait({ x: 0 } as const);
const Declared = trait<() => Settings>(() => ({ volume: 1, mode: 'easy' }));
const IsActive = trait();
const Empty = trait({});
const ChildOf = relation({ autoDestroy: 'orphan', exclusive: true });
const Contains = relation({ store: { amount: 0 } });
const Joint = relation({ store: () => new Vector3() });
const Children = ordered(ChildOf);
const [Added, Removed, Changed] = [createAdded(), createRemoved(), createChanged()] as const;

const world = createWorld(Position, Stats({ name: 'world' }));
createWorld({ lazy: true, traits: [Position({ x: 1 }), IsActive] }).init(Velocity);
const entity = world.spawn(Position({ x: 1 }), Velocity(new Vector3()), Model, IsActive(), Empty, [
  Position,
  { y: 1 },
]);
const child = world.spawn(ChildOf(entity), Contains(entity, { amount: 1 }), Children, IsExcluded);

// Records
expectTypeOf(entity.get(Position)).toEqualTypeOf<Point | undefined>();
expectTypeOf(entity.get(Velocity)).toEqualTypeOf<Vector3 | undefined>();
expectTypeOf(entity.get(Maybe)).toEqualTypeOf<Mesh | null | undefined>();
expectTypeOf(entity.get(Count)).toEqualTypeOf<number | undefined>();
expectTypeOf(entity.get(Stats)!).toEqualTypeOf<{
  alive: boolean;
  name: string;
  big: bigint;
  team: Team;
  items: string[];
}>();
expectTypeOf(entity.get(Aim)!).toEqualTypeOf<{
  at: Entity | undefined;
  last: Entity | null;
  owner: Entity;
}>();
expectTypeOf(entity.get(Loose)!.done).toEqualTypeOf<() => void>();
entity.set(Loose, { value: new Map() });
expectTypeOf(entity.get(Typed)!).toEqualTypeOf<{ stage: number | null; on: boolean }>();
expectTypeOf(entity.get(Options)!.mode).toEqualTypeOf<'easy' | 'hard'>();
expectTypeOf(entity.get(Optional)!.label).toEqualTypeOf<string | undefined>();
expectTypeOf(entity.get(Frozen)!.x).toEqualTypeOf<0>();
expectTypeOf(entity.get(Declared)!).toEqualTypeOf<Settings>();
expectTypeOf(child.get(Contains(entity))!).toEqualTypeOf<{ amount: number }>();
expectTypeOf(child.get(Joint(entity))).toEqualTypeOf<Vector3 | undefined>();
expectTypeOf(world.get(Position)).toEqualTypeOf<Point | undefined>();
expectTypeOf<TraitRecord<typeof Position>>().toEqualTypeOf<Point>();
expectTypeOf<TraitRecord<typeof Velocity>>().toEqualTypeOf<Vector3>();
expectTypeOf(Position.schema).toEqualTypeOf<Point>();
expectTypeOf(getStore(world, Position)).toEqualTypeOf<{ x: number[]; y: number[] }>();
expectTypeOf(getStore(world, Velocity)).toEqualTypeOf<Vector3[]>();

// Writes
entity.set(Position, (previous) => ({ x: previous.x + 1 }), false);
entity.set(Position, new Vector3());
entity.set(Velocity, (previous) => previous.clone());
entity.set(Aim, { at: child, last: null });
child.set(Contains(entity), { amount: 2 });
world.set(Stats, (previous) => ({ alive: !previous.alive }));
child.remove(Position, ChildOf('*'), Contains(entity));
// @ts-expect-error: no such field
Position({ z: 1 });
// @ts-expect-error: not a number
entity.set(Position, { x: 'one' });
// @ts-expect-error: not a whole value
entity.set(Velocity, { x: 1 });
// @ts-expect-error: an object would be shared
trait({ items: [] });
// @ts-expect-error: a relation needs a target
entity.add(ChildOf);

// Entities
const key: Key = entity;
const byEntity: Record<number, string> = { [entity]: 'first' };
expectTypeOf(child.targetFor(ChildOf)).toEqualTypeOf<Entity | undefined>();
expectTypeOf(child.targetsFor(Contains)).toEqualTypeOf<Entity[]>();
expectTypeOf(unpackEntity(entity)).toEqualTypeOf<{ worldId: number; generation: number; entityId: number }>();
expectTypeOf(world.entities).toEqualTypeOf<Entity[]>();
expectTypeOf(universe.worlds).toEqualTypeOf<(World | null)[]>();
shallowEqual(entity.get(Position), null) satisfies boolean;

const list = entity.get(Children)!;
expectTypeOf(list).toEqualTypeOf<OrderedList>();
expectTypeOf(list.map((each) => each.id())).toEqualTypeOf<number[]>();
const plainList: Entity[] = list;
list.moveTo(child, 0);
list.insert(child, list.push(child));

// Queries
world.query(Position, IsActive, Not(Stats), Velocity, ChildOf(entity)).updateEach(
  (state, each, index) => {
    expectTypeOf(state).toEqualTypeOf<[Point, Vector3]>();
    expectTypeOf([each, index] as const).toEqualTypeOf<readonly [Entity, number]>();
  },
  { changeDetection: 'never' },
);
world.query(Or(Position, IsActive, Velocity), Changed(Count)).readEach((state) => {
  expectTypeOf(state).toEqualTypeOf<[Point, Vector3, number]>();
});
world.query(Or(Added(Position), Added(Velocity)), Removed(Position, Model)).readEach((state) => {
  expectTypeOf(state).toEqualTypeOf<[Point, Mesh]>();
});
world.query(Changed(Contains), ChildOf('*')).readEach(([contains]) => contains.amount satisfies number);
world.query(Children, Empty).readEach((state) => expectTypeOf(state).toEqualTypeOf<[OrderedList]>());
world
  .query(Position, Velocity)
  .select(Velocity)
  .sort()
  .useStores((stores, entities) => {
    expectTypeOf(stores).toEqualTypeOf<[Vector3[]]>();
    expectTypeOf(entities).toEqualTypeOf<readonly Entity[]>();
  });
const moving = createQuery(Position, Velocity);
const move = ([position, velocity]: [Point, Vector3]) => (position.x += velocity.x);
world.query(moving).updateEach(move);
world.query(ChildOf(IsActive, Not(Position)), Contains(moving));
expectTypeOf(world.queryFirst(cacheQuery(Position))).toEqualTypeOf<Entity | undefined>();
const terms = [Position, Velocity] as const;
world.query(...terms).updateEach(move);

// Events
const stops: (() => void)[] = [
  world.onAdd(Position, (each) => expectTypeOf(each).toEqualTypeOf<Entity>()),
  world.onRemove(ChildOf, (_, target) => expectTypeOf(target).toEqualTypeOf<Entity>()),
  world.onChange(Contains(entity), (_, target) => expectTypeOf(target).toEqualTypeOf<Entity>()),
  world.onAdd<typeof Position>(Position, () => {}),
  world.onQueryAdd([Position, Not(Velocity)], (each) => each.destroy()),
  world.onQueryRemove(moving, (each) => each.id()),
];

// Actions and React
const actions = createActions((own) => ({
  spawnShip: (position: Point) => own.spawn(Position(position)),
  load: async (name = 'first') => name,
  untyped: (position) => own.spawn(Position(position)),
}));
expectTypeOf(actions(world).spawnShip).returns.toEqualTypeOf<Entity>();

function Component({ subject }: { subject?: Entity | null }) {
  expectTypeOf(useWorld()).toEqualTypeOf<World>();
  expectTypeOf(useActions(actions).spawnShip).toEqualTypeOf<(position: Point) => Entity>();
  useQuery(Position, Velocity, Not(IsActive)).updateEach(move);
  expectTypeOf(useQueryFirst(Position)).toEqualTypeOf<Entity | undefined>();
  expectTypeOf(useTrait(subject, Position)).toEqualTypeOf<Point | undefined>();
  expectTypeOf(useTrait(world, Model)).toEqualTypeOf<Mesh | undefined>();
  expectTypeOf(useTrait(subject, Contains(entity))?.amount).toEqualTypeOf<number | undefined>();
  expectTypeOf(useTrait(subject, Children)).toEqualTypeOf<OrderedList | undefined>();
  expectTypeOf(useTag(subject, IsActive) && useHas(world, ChildOf('*'))).toEqualTypeOf<boolean>();
  expectTypeOf(useTarget(subject, ChildOf)).toEqualTypeOf<Entity | undefined>();
  expectTypeOf(useTargets(subject, Contains)).toEqualTypeOf<Entity[]>();
  useTraitEffect(entity, Position, (value) => expectTypeOf(value).toEqualTypeOf<Point | undefined>());
  useTraitEffect(entity, Contains(child), (value) => value?.amount satisfies number | undefined);
  // @ts-expect-error: not a tag
  useTag(subject, Position);
  return createElement(WorldProvider, { world, children: null });
}
