import {
  ChildOf,
  defineComponent,
  definePrefab,
  getStore,
  IsA,
  Not,
  relation,
  trait,
  types,
  withParams,
} from 'parvi';
import type { Entity } from 'parvi';
import { Component, Universe, type TypedEntity } from 'parvi/universe';
import { expectTypeOf, test } from 'vitest';

class Foo implements Component {
  constructor(public name: string) {}
}
class Bar implements Component {
  constructor(public age: number) {}
}
class Position implements Component {
  constructor(
    public x: number,
    public y = 0,
  ) {}
}
class Velocity implements Component {
  constructor(
    public x: number,
    public y = 0,
  ) {}
}
class Player {}
class Dead {}

const Health = trait({ points: 100 });
const Mana = trait({ points: 100 });
const Mass = trait({ kilograms: types.f32() });
const [Hidden, Frozen] = [trait(), trait()];
const Owes = relation({ store: { sum: 0 } });
const Label = defineComponent<string[], string>(() => []);
const Tree = definePrefab<{ height: number }>();

const universe = new Universe();
const empty = universe.entity.create();
const foo = empty.with(Foo, 'foo').build();

test('the builder checks constructor arguments', () => {
  class Path {
    steps: number[];
    constructor(
      public name?: string,
      ...steps: number[]
    ) {
      this.steps = steps;
    }
  }
  empty.with(Position, 1).with(Position, 1, 2).with(Player).with(Path).with(Path, 'home', 1, 2, 3);
  // @ts-expect-error An age is a number.
  empty.with(Bar, 'bar');
  // @ts-expect-error The name is missing.
  empty.with(Foo);
  // @ts-expect-error One too many.
  empty.with(Player, 1);
  // @ts-expect-error A step is a number.
  empty.with(Path, 'home', '1');
  // @ts-expect-error An instance is not a component.
  empty.with(new Foo('foo'));
  // @ts-expect-error An abstract class has no instances.
  empty.with(Component);
});

test('get is certain of what was built, and of nothing else', () => {
  const entity = empty.with(Foo, 'foo').with(Bar, 1).build();
  expectTypeOf(entity.get(Foo)).toEqualTypeOf<Foo>();
  expectTypeOf(entity.get(Bar)).toEqualTypeOf<Bar>();
  expectTypeOf(entity.get(Position)).toEqualTypeOf<Position | undefined>();
  expectTypeOf(entity.get(Player)).toEqualTypeOf<Player | undefined>();
  expectTypeOf(empty.build().get(Foo)).toEqualTypeOf<Foo | undefined>();
});

test('has narrows, narrowings add up, and they end with their block', () => {
  if (foo.has(Bar)) {
    if (foo.has(Position)) {
      expectTypeOf([foo.get(Foo), foo.get(Bar), foo.get(Position)] as const).toEqualTypeOf<
        readonly [Foo, Bar, Position]
      >();
    }
    expectTypeOf(foo.get(Bar)).toEqualTypeOf<Bar>();
    expectTypeOf(foo.get(Position)).toEqualTypeOf<Position | undefined>();
  }
  expectTypeOf(foo.get(Bar)).toEqualTypeOf<Bar | undefined>();
  if (!foo.has(Bar) || !foo.has(Health)) return;
  expectTypeOf(foo.get(Bar).age + foo.get(Health).points).toBeNumber();
});

test('the else-branch of has keeps what was known', () => {
  if (!foo.has(Bar)) expectTypeOf(foo.get(Foo)).toEqualTypeOf<Foo>();
  if (!foo.has(Foo)) foo.add([Foo, ['again']]);
  if (foo.has(Player) && !foo.has(Dead)) expectTypeOf(foo.get(Dead)).toEqualTypeOf<Dead | undefined>();
  if (foo.has(Hidden) && !foo.has(Frozen)) expectTypeOf(foo.get(Foo)).toEqualTypeOf<Foo>();
  if (foo.has(Bar) && !foo.has(Bar)) expectTypeOf(foo.get(Foo)).toEqualTypeOf<Foo>();
});

test('classes and traits of one shape are told apart', () => {
  const entity = empty.with(Position, 0).with(Health).build();
  expectTypeOf(entity.get(Velocity)).toEqualTypeOf<Velocity | undefined>();
  expectTypeOf(entity.get(Mana)).toEqualTypeOf<{ points: number } | undefined>();
  if (entity.has(Foo)) {
    if (entity.has(Velocity)) expectTypeOf(entity.get(Velocity)).toEqualTypeOf<Velocity>();
    else expectTypeOf(entity.get(Position)).toEqualTypeOf<Position>();
    expectTypeOf(entity.get(Velocity)).toEqualTypeOf<Velocity | undefined>();
  }
  const [still] = universe.entity.query({ all: [Position, Player, Hidden], none: [Velocity, Dead, Frozen] });
  expectTypeOf(still.get(Position)).toEqualTypeOf<Position>();
});

test('a subclass and its base are two components', () => {
  class Boss extends Foo {
    rage = 0;
  }
  const boss = empty.with(Boss, 'boss').build();
  expectTypeOf(boss.get(Boss)).toEqualTypeOf<Boss>();
  expectTypeOf(boss.get(Foo)).toEqualTypeOf<Foo | undefined>();
  expectTypeOf(foo.get(Boss)).toEqualTypeOf<Boss | undefined>();
  expectTypeOf(boss).not.toExtend<TypedEntity<typeof Foo>>();
  expectTypeOf(foo).not.toExtend<TypedEntity<typeof Boss>>();
});

test('a generic class has its type arguments through an alias', () => {
  class Box<T> {
    constructor(public content: T) {}
  }
  const NumberBox = Box<number>;
  expectTypeOf(empty.with(Box, 1).build().get(Box)).toEqualTypeOf<Box<unknown>>();
  expectTypeOf(empty.with(NumberBox, 1).build().get(NumberBox)).toEqualTypeOf<Box<number>>();
  // @ts-expect-error The alias holds numbers.
  empty.with(NumberBox, '1');
});

test('a component that is one of two makes neither certain', () => {
  const Either = Math.random() < 0.5 ? Foo : Bar;
  const entity = empty.build();
  if (entity.has(Either)) expectTypeOf(entity.get(Foo)).toEqualTypeOf<Foo | undefined>();
  const list = [Foo];
  expectTypeOf(universe.entity.query({ all: list })[0].get(Foo)).toEqualTypeOf<Foo | undefined>();
  expectTypeOf(universe.entity.query({ any: list })[0].get(Foo)).toEqualTypeOf<Foo | undefined>();
  expectTypeOf(universe.entity.query({ all: [Either] })[0].get(Foo)).toEqualTypeOf<Foo | undefined>();
  expectTypeOf(universe.entity.query({ all: [Foo], none: list })[0].get(Foo)).toEqualTypeOf<Foo>();
});

test('both forms of a query give the same type', () => {
  const plain = universe.entity.query({ all: [Foo], any: [Bar, Position], none: [Dead] });
  const built = universe.entity.query((qb) => qb.all(Foo).any(Bar).any(Position).none(Dead));
  expectTypeOf(plain[0]).toExtend<(typeof built)[0]>();
  expectTypeOf(built[0]).toExtend<(typeof plain)[0]>();
  expectTypeOf(built[0].get(Foo)).toEqualTypeOf<Foo>();
  const spec = { all: [Foo, Bar] } as const;
  expectTypeOf(universe.entity.query(spec)[0].get(Bar)).toEqualTypeOf<Bar>();
  // @ts-expect-error There is no such part.
  universe.entity.query({ every: [Foo] });
  // @ts-expect-error Modifiers belong to world.query.
  universe.entity.query({ all: [Not(Foo)] });
});

test('any gives a union that has takes apart', () => {
  for (const entity of universe.entity.query({ all: [Foo], any: [Position, Velocity] })) {
    expectTypeOf(entity.get(Foo)).toEqualTypeOf<Foo>();
    expectTypeOf(entity.get(Position)).toEqualTypeOf<Position | undefined>();
    if (entity.has(Position)) {
      expectTypeOf(entity.get(Position)).toEqualTypeOf<Position>();
      expectTypeOf(entity.get(Velocity)).toEqualTypeOf<Velocity | undefined>();
      if (entity.has(Velocity)) expectTypeOf(entity.get(Velocity)).toEqualTypeOf<Velocity>();
    } else {
      expectTypeOf(entity.get(Velocity)).toEqualTypeOf<Velocity>();
      if (!entity.has(Velocity)) expectTypeOf(entity.get(Foo)).toEqualTypeOf<Foo>();
    }
    expectTypeOf(entity.get(Position)).toEqualTypeOf<Position | undefined>();
    expectTypeOf(entity.get(Velocity)).toEqualTypeOf<Velocity | undefined>();
  }
  expectTypeOf(universe.entity.query({ any: [Foo, Bar] })[0]).toExtend<
    TypedEntity<typeof Foo> | TypedEntity<typeof Bar>
  >();
  expectTypeOf(universe.entity.query({ any: [Foo, Hidden] })[0].get(Foo)).toEqualTypeOf<Foo | undefined>();
  expectTypeOf(universe.entity.query({ any: [Foo, Bar], none: [Bar] })[0].get(Foo)).toEqualTypeOf<Foo>();
});

test('a contradiction gives never', () => {
  expectTypeOf(universe.entity.query({ all: [Foo], none: [Foo] })).toEqualTypeOf<never[]>();
  expectTypeOf(universe.entity.query({ all: [Foo, Dead], any: [Bar], none: [Dead] })).toEqualTypeOf<
    never[]
  >();
  expectTypeOf(universe.entity.query((qb) => qb.any(Foo, Bar).none(Bar, Foo))).toEqualTypeOf<never[]>();
});

test('the other kinds of component mix with classes', () => {
  const entity = empty
    .with(Health, { points: 1 })
    .with(Mass({ kilograms: 2 }))
    .with(Hidden)
    .with(Label, 'oak')
    .with(IsA(Tree), { height: 3 })
    .with(Owes(foo), { sum: 4 })
    .with(withParams(Bar, [5]))
    .build();
  expectTypeOf(entity.get(Health)).toEqualTypeOf<{ points: number }>();
  expectTypeOf(entity.get(Mass)).toEqualTypeOf<{ kilograms: number }>();
  expectTypeOf(entity.get(Bar)).toEqualTypeOf<Bar>();
  expectTypeOf(entity.get(Owes(entity))).toEqualTypeOf<{ sum: number } | undefined>();
  const [found] = universe.entity.query({
    all: [Mass, Label, Tree, Owes(foo)],
    none: [Owes(entity), ChildOf],
  });
  expectTypeOf(found.get(Mass)).toEqualTypeOf<{ kilograms: number }>();
  // @ts-expect-error A field keeps its type.
  empty.with(Health, { points: '1' });
  // @ts-expect-error A label is a string.
  empty.with(Label, 1);
  // @ts-expect-error So it is in a tuple.
  empty.with([Label, 1]);
  // @ts-expect-error A defined component has no record.
  entity.get(Label);
});

test('a typed entity goes wherever an entity or one that knows less does', () => {
  const entity: Entity = foo;
  expectTypeOf(entity === foo).toBeBoolean();
  universe.world.spawn(ChildOf(foo), Owes(foo));
  expectTypeOf(getStore(universe.world, Mass).kilograms[foo]).toBeNumber();
  expectTypeOf(empty.with(Foo, '').with(Bar, 1).build()).toExtend<TypedEntity<typeof Bar>>();
  if (foo.has(Bar)) expectTypeOf(foo).toExtend<TypedEntity<typeof Foo | typeof Bar>>();
  expectTypeOf(foo).not.toExtend<TypedEntity<typeof Foo | typeof Bar>>();
  expectTypeOf(foo).not.toExtend<TypedEntity<typeof Player>>();
  expectTypeOf(universe.entity.get(entity)?.get(Foo)).toEqualTypeOf<Foo | undefined>();
});

test('add checks arguments, and the manager follows what comes and goes', () => {
  foo.add(
    [Position, [1, 2]],
    [Bar, new Bar(1)],
    Player,
    Health({ points: 1 }),
    withParams(Foo, ['']),
    Owes(foo),
  );
  // @ts-expect-error An age is a number.
  foo.add([Bar, ['1']]);
  // @ts-expect-error The age is missing.
  foo.add(Bar);
  // @ts-expect-error The age is missing.
  universe.entity.add(foo, Bar);
  const aged = universe.entity.add(foo, Bar, 1);
  expectTypeOf(aged.get(Bar)).toEqualTypeOf<Bar>();
  expectTypeOf(aged.get(Foo)).toEqualTypeOf<Foo>();
  expectTypeOf(empty.with(Foo, '').with(Bar, 1).build()).toExtend<typeof aged>();
  const nameless = universe.entity.remove(aged, Foo, Hidden);
  expectTypeOf(nameless.get(Foo)).toEqualTypeOf<Foo | undefined>();
  expectTypeOf(nameless.get(Bar)).toEqualTypeOf<Bar>();
  expectTypeOf(universe.entity.add(universe.world.spawn(), Bar, 1).get(Bar)).toEqualTypeOf<Bar>();
});

test('a system gets the entities of its query', () => {
  universe.systems.create((builder) =>
    builder
      .setName('Inspect')
      .query((qb) => qb.all(Foo))
      .addUpdateOne(({ entity, dt }) => {
        expectTypeOf(dt).toBeNumber();
        expectTypeOf(entity.get(Foo)).toEqualTypeOf<Foo>();
        expectTypeOf(entity.get(Position)).toEqualTypeOf<Position | undefined>();
        if (entity.has(Position)) expectTypeOf(entity.get(Position)).toEqualTypeOf<Position>();
      })
      .addUpdate(({ entities }) => expectTypeOf(entities[0].get(Foo)).toEqualTypeOf<Foo>()),
  );
  universe.systems.create((builder) =>
    builder.query({ all: [Foo], none: [Foo] }).addUpdateOne(({ entity }) => expectTypeOf(entity).toBeNever()),
  );
});

test('a private brand keeps classes of one shape apart in assignments and joins too', () => {
  class Left {
    declare private brand: never;
  }
  class Right {
    declare private brand: never;
  }
  expectTypeOf(empty.with(Position, 0).build()).toExtend<TypedEntity<typeof Velocity>>();
  expectTypeOf(empty.with(Left).build()).not.toExtend<TypedEntity<typeof Right>>();
  if (foo.has(Left) || foo.has(Right)) {
    expectTypeOf(foo.get(Left)).toEqualTypeOf<Left | undefined>();
    if (!foo.has(Left)) expectTypeOf(foo.get(Right)).toEqualTypeOf<Right>();
  }
});
