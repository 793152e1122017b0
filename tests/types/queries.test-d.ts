import { createActions, createAdded, createChanged, createQuery, createRemoved, createWorld } from 'parvi';
import { Not, Or, query, trait, types, unpackEntity } from 'parvi';
import type { Entity, InstancesFromParameters, QueryParameter, QueryResult, Trait, World } from 'parvi';
import { expectTypeOf, test } from 'vitest';

const world = createWorld();
const Position = trait({ x: types.f32() });
const Name = trait({ text: '' });
const Born = trait(() => new Date());
const Tag = trait();

type At = { x: number };
type Named = { text: string };

declare function recordsOf<Terms extends QueryParameter[]>(
  result: QueryResult<Terms>,
): InstancesFromParameters<Terms>;

test('records come in the order of the terms, without tags and Not', () => {
  world.query(Name, Tag, Not(Born), Position).updateEach((state, entity, index) => {
    expectTypeOf(state).toEqualTypeOf<[Named, At]>();
    expectTypeOf(entity).toEqualTypeOf<Entity>();
    expectTypeOf(index).toEqualTypeOf<number>();
  });
  world.query(Born).readEach((state) => expectTypeOf(state).toEqualTypeOf<[Date]>());
  // @ts-expect-error A tag has no record.
  world.query(Tag).updateEach(([tag]) => {});
  // @ts-expect-error A field keeps its type.
  world.query(Position).updateEach(([position]) => (position.x = '1'));
});

test('Or and the tracking modifiers hand out the records of their traits', () => {
  const [Added, Removed, Changed] = [createAdded(), createRemoved(), createChanged()];
  expectTypeOf(recordsOf(world.query(Or(Name, Tag, Position)))).toEqualTypeOf<[Named, At]>();
  expectTypeOf(recordsOf(world.query(Added(Name, Tag), Removed(Born)))).toEqualTypeOf<[Named, Date]>();
  expectTypeOf(recordsOf(world.query(Or(Changed(Name), Added(Born)), Position))).toEqualTypeOf<[At]>();
});

test('a created query, select and sort keep the types', () => {
  const named = createQuery(Position, Name);
  expectTypeOf(recordsOf(world.query(named).sort())).toEqualTypeOf<[At, Named]>();
  expectTypeOf(recordsOf(world.query(named).select(Name))).toEqualTypeOf<[Named]>();
  expectTypeOf(world.queryFirst(named)).toEqualTypeOf<Entity | undefined>();
});

test('useStores hands out each kind of store', () => {
  world.query(Position, Tag, Name, Born).useStores((stores, entities) => {
    expectTypeOf(stores).toEqualTypeOf<[{ x: Float32Array }, { text: string[] }, Date[]]>();
    expectTypeOf(entities).toEqualTypeOf<readonly Entity[]>();
  });
});

test('a result is a read-only array, and takes only terms and known options', () => {
  expectTypeOf(world.query(Tag).map((entity) => entity.id())).toEqualTypeOf<number[]>();
  world.query(...([] as Trait[]));
  // @ts-expect-error It cannot be changed.
  world.query(Tag).pop();
  // @ts-expect-error Values do not belong in a query.
  world.query(Name({ text: '' }));
  // @ts-expect-error There is no such mode.
  world.query(Name).updateEach(() => {}, { changeDetection: 'sometimes' });
});

test('ids and entities both feed the bulk calls', () => {
  const ids = query(world, [Position, Not(Tag)]);
  expectTypeOf(ids).toEqualTypeOf<Uint32Array>();
  expectTypeOf(world.spawnMany(2, Position({ x: 1 }))).toEqualTypeOf<Uint32Array>();
  world.addMany(ids, Name({ text: '' }));
  world.removeMany(world.query(Name), Name);
  world.destroyMany(new Set([world.spawn(), 2]));
  // @ts-expect-error A lone entity is not a list.
  world.destroyMany(world.spawn());
  // @ts-expect-error A bare id has no generation.
  unpackEntity(ids[0]);
});

test('listeners get entities, and subscribing returns the way to stop', () => {
  const stop = world.onQueryAdd([Name, Not(Tag)], (entity) => expectTypeOf(entity).toEqualTypeOf<Entity>());
  expectTypeOf(stop).toEqualTypeOf<() => void>();
  world.onQueryRemove(createQuery(Name), (entity) => expectTypeOf(entity).toEqualTypeOf<Entity>());
  world.onChange(Name, (entity) => expectTypeOf(entity).toEqualTypeOf<Entity>());
  world.onDestroy((entity) => expectTypeOf(entity).toEqualTypeOf<Entity>());
});

test("a world's own traits and its actions keep their types", () => {
  expectTypeOf(createWorld({ lazy: true, traits: [Name({ text: '' })] })).toEqualTypeOf<World>();
  expectTypeOf(world.get(Position)).toEqualTypeOf<At | undefined>();
  const actions = createActions((each) => ({ christen: (text: string) => each.spawn(Name({ text })) }));
  expectTypeOf(actions(world).christen).toEqualTypeOf<(text: string) => Entity>();
});
