import { createChanged, createQuery, createWorld, Not, Or, relation, trait } from 'parvi';
import type { Entity, Relation } from 'parvi';
import { expectTypeOf, test } from 'vitest';

const world = createWorld();
const [source, target] = [world.spawn(), world.spawn()];
const Owes = relation({ store: { sum: 0, notes: () => [] as string[] } });
const ChildOf = relation({ exclusive: true, autoDestroy: 'orphan' });
const Name = trait({ text: '' });

type Debt = { sum: number; notes: string[] };

test('a pair has the record of its store', () => {
  expectTypeOf(source.get(Owes(target))).toEqualTypeOf<Debt | undefined>();
  source.set(Owes(target), ({ sum }) => ({ sum: sum + 1 }));
  // @ts-expect-error A field keeps its type.
  source.set(Owes(target), { sum: '1' });
  const Since = relation({ store: () => new Date() });
  expectTypeOf(source.get(Since(target))).toEqualTypeOf<Date | undefined>();
});

test('a boolean in a store can take either value', () => {
  const Knows = relation({ store: { isClose: false } });
  source.set(Knows(target), { isClose: true });
  expectTypeOf(source.get(Knows(target))!.isClose).toEqualTypeOf<boolean>();
});

test('a target is an entity, an id, the wildcard or a query', () => {
  world.query(
    ChildOf(target),
    ChildOf(1),
    ChildOf('*'),
    ChildOf(Name, Not(Owes)),
    ChildOf(createQuery(Name)),
  );
  // @ts-expect-error No other string will do.
  ChildOf('any');
  // @ts-expect-error A target may not be missing.
  ChildOf(world.queryFirst(Name));
});

test('a relation is not a trait, and a trait is not a relation', () => {
  expectTypeOf(Owes).toExtend<Relation>();
  expectTypeOf(source.targetFor(ChildOf)).toEqualTypeOf<Entity | undefined>();
  expectTypeOf(source.targetsFor(Owes)).toEqualTypeOf<Entity[]>();
  // @ts-expect-error It needs a target.
  source.add(ChildOf);
  // @ts-expect-error A trait has no targets.
  source.targetFor(Name);
  // @ts-expect-error There is no such cascade.
  relation({ autoDestroy: 'all' });
});

test('a loop gets a record for each pair that has data', () => {
  world.query(ChildOf(target), Owes(target), Name).updateEach((state) => {
    expectTypeOf(state).toEqualTypeOf<[Debt, { text: string }]>();
  });
  world.query(createChanged()(Owes), Not(Owes(target)), Or(ChildOf('*'), Owes('*'))).readEach((state) => {
    expectTypeOf(state).toEqualTypeOf<[Debt]>();
  });
});

test('a listener to a relation or a pair also gets the target', () => {
  world.onAdd(ChildOf, (_, parent) => expectTypeOf(parent).toEqualTypeOf<Entity>());
  world.onRemove(Owes(target), (_, creditor) => expectTypeOf(creditor).toEqualTypeOf<Entity>());
});
