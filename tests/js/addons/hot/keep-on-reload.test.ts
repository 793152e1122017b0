import {
  ChildOf,
  createChanged,
  createQuery,
  createWorld,
  defineComponent,
  definePrefab,
  defineRelation,
  getStore,
  inspect,
  IsA,
  Not,
  onAdd,
  ordered,
  relation,
  trait,
  types,
  universe,
  type Entity,
  type World,
} from 'parvi';
import { compile } from 'parvi/compile';
import { keepOnReload } from 'parvi/hot';
import { kernel } from 'parvi/kernel';
import { createCodec } from 'parvi/serialize';
import { spatialIndex } from 'parvi/spatial';
import { afterEach, describe, expect, test, vi } from 'vitest';

/** A module as Vite runs it: each run has a new context with the same `data`. */
function hotModule() {
  const data = {};
  return <Exports extends object>(exports: Exports) => (keepOnReload(exports, { data }), exports);
}

const Part = trait({ name: '' });
const partsOf = (world: World, parent: Entity) =>
  world.query(ChildOf(parent)).map((child) => child.get(Part)!.name);
const part = (parent: unknown, name: string) => definePrefab(ChildOf(parent as never), Part({ name }));
const spyOnWarnings = () => vi.spyOn(console, 'warn').mockImplementation(() => {});

afterEach(() => {
  universe.reset();
  vi.restoreAllMocks();
});

describe('what is kept', () => {
  const define = () => {
    const Position = trait({ x: types.f32(), y: types.f32(NaN) });
    const Likes = relation({ store: { amount: 0 } });
    const Plant = definePrefab(Position({ y: 0 }));
    return {
      Position,
      Label: trait({ text: '', list: () => [1] }),
      Tag: trait(),
      Likes,
      Fans: ordered(Likes),
      Sprite: defineComponent(() => [] as string[]),
      Plant,
      Tree: definePrefab(IsA(Plant)),
    };
  };

  test('entities, values, pairs and columns, through both the old and the new exports', () => {
    const run = hotModule();
    const old = run(define());
    const world = createWorld();
    const star = world.spawn(old.Fans);
    const hero = world.spawn(
      old.Tree,
      old.Label({ text: 'a' }),
      old.Tag,
      old.Sprite,
      old.Likes(star, { amount: 2 }),
    );
    const [before, traitCount] = [inspect(hero), world.traits.size];
    run(define());
    const now = run(define());

    for (const term of [now.Position, now.Label, now.Tag, now.Sprite, now.Plant, now.Tree, now.Likes(star)])
      expect([...world.query(term)]).toEqual([hero]);
    expect(inspect(hero)).toEqual(before);
    expect(getStore(world, now.Position)).toBe(getStore(world, old.Position));
    expect([now.Position.id, world.traits.size, world.traits.has(now.Tag)]).toEqual([
      old.Position.id,
      traitCount,
      true,
    ]);
    const fan = world.spawn(now.Tree, now.Likes(star));
    expect([...world.query(old.Plant, old.Likes(star), Not(old.Tag))]).toEqual([fan]);
    expect([...star.get(now.Fans)!]).toEqual([hero, fan]);
  });

  test('listeners, subscriptions and trackers go on', () => {
    const run = hotModule();
    const old = run(define());
    const world = createWorld();
    const Changed = createChanged();
    const heard: string[] = [];
    const hero = world.spawn(old.Position);
    world.onAdd(old.Tag, () => heard.push('add'));
    hero.subscribe(old.Position, () => heard.push('change'));
    hero.set(old.Position, { x: 1 });
    const now = run(define());
    expect([...world.query(Changed(now.Position))]).toEqual([hero]);
    hero.add(now.Tag);
    hero.set(now.Position, { x: 2 });
    expect(heard).toEqual(['change', 'add', 'change']);
  });

  test('queries, systems, indexes and codecs from before the line reach the same data, also after a reset', () => {
    const withSystems = () => {
      const traits = define();
      const { Position, Tag, Tree } = traits;
      const units = spatialIndex([Position], { at: [Position, 'x', 'y'] });
      return {
        ...traits,
        units,
        placed: createQuery(Position),
        codec: createCodec({ Position, Tag, Plant: traits.Plant, Tree }),
        move: kernel([Position], {}, ([p]) => void (p.x = p.x.add(1))),
        crowd: compile([Position], { units, Position, Tag }, ([p], { units, Position, Tag }, self) => {
          for (const other of units.within([p.x, p.y], 100)) p.y += other.get(Position)!.x;
          self.add(Tag);
        }),
      };
    };
    const run = hotModule();
    const old = run(withSystems());
    const world = createWorld();
    const store = getStore(world, old.Position);
    world.spawnMany(3, old.Tree);
    const saved = old.codec.save(world);
    const now = run(withSystems());
    for (let round = 0; round < 2; round++) {
      now.move.runSync(world);
      now.units.update(world);
      now.crowd.runSync(world);
      expect(world.query(now.placed).map((each) => inspect(each).components)).toEqual(
        Array(3).fill({ Position: { x: 1, y: 3 }, Tag: true, Plant: true, Tree: true }),
      );
      if (round === 0) world.reset();
      now.codec.restore(world, saved);
      expect(old.codec.save(world)).toEqual(saved);
    }
    expect(getStore(world, now.Position)).toBe(store);
  });

  test('two modules that use one name stay apart', () => {
    const [runA, runB] = [hotModule(), hotModule()];
    const world = createWorld();
    const a = world.spawn(runA({ Health: trait({ points: 1 }) }).Health);
    const b = world.spawn(runB({ Health: trait({ points: 1 }) }).Health);
    expect([...world.query(runB({ Health: trait({ points: 1 }) }).Health)]).toEqual([b]);
    expect([...world.query(runA({ Health: trait({ points: 1 }) }).Health)]).toEqual([a]);
  });

  test('a module that passes on what others define leaves it alone', () => {
    const warn = spyOnWarnings();
    const [runTraits, runIndex] = [hotModule(), hotModule()];
    const world = createWorld();
    const parent = world.spawn();
    const child = world.spawn(runIndex({ ...runTraits(define()), ChildOf, IsA }).Tag, ChildOf(parent));
    const now = runIndex({ ...runTraits(define()), ChildOf, IsA });
    expect([...world.query(now.Tag, now.ChildOf(parent))]).toEqual([child]);
    expect(warn).not.toHaveBeenCalled();
  });

  test('with no context, as in production, it only names', () => {
    const Tag = trait();
    keepOnReload({ Tag }, undefined);
    expect(inspect(createWorld().spawn(Tag)).components).toEqual({ Tag: true });
  });
});

describe('what an edit replaces', () => {
  test('factories and the values of prefabs, for new entities', () => {
    const define = (value: number) => {
      const Bag = trait(() => [value]);
      const Stats = trait({ level: 0, list: () => [value] });
      const Holds = defineRelation({ component: () => ({ value }) });
      return { Bag, Stats, Holds, Hero: definePrefab(Bag, Stats({ level: value })) };
    };
    const run = hotModule();
    const world = createWorld();
    const first = world.spawn(run(define(1)).Hero);
    const { Hero, Holds } = run(define(2));
    const second = world.spawn(Hero, Holds(first));
    expect(inspect(first).components).toMatchObject({ Bag: [1], Stats: { level: 1, list: [1] } });
    expect(inspect(second).components).toMatchObject({ Bag: [2], Stats: { level: 2, list: [2] } });
    expect(getStore(world, Holds(first))).toEqual({ value: 2 });
  });

  test('a prefab or an ordered list that an edit adds builds on the definitions that are kept', () => {
    const define = (points: number) => {
      const Health = trait({ points: 0 });
      return { Health, Tree: definePrefab(Health({ points })), Likes: relation() };
    };
    const withHeirs = (points: number) => {
      const base = define(points);
      const all = { ...base, Oak: definePrefab(IsA(base.Tree)), Fans: ordered(base.Likes) };
      return { all, early: createCodec(all) };
    };
    const run = hotModule();
    run(define(1));
    run(withHeirs(1).all);
    const { all, early } = withHeirs(99);
    const { Oak, Tree, Fans } = run(all);
    const world = createWorld();
    const oak = world.spawn(Oak, Fans);
    const saved = early.save(world);
    oak.remove(Tree);
    expect(inspect(oak).components).toEqual({ Health: { points: 99 }, Fans: [] });
    for (const codec of [early, createCodec(all)]) {
      codec.restore(world, saved);
      expect(inspect(oak).components).toEqual({ Health: { points: 99 }, Fans: [], Tree: true, Oak: true });
      oak.remove(Oak);
    }
  });

  test("the module's hooks, ahead of those of other modules, and they can still be removed", () => {
    const heard: string[] = [];
    const define = (text?: string) => {
      const Tag = trait();
      return { Tag, off: text ? onAdd(Tag, () => heard.push(text)) : undefined };
    };
    const run = hotModule();
    const world = createWorld();
    const { Tag } = run(define());
    world.spawn(Tag);
    run(define('first'));
    world.spawn(Tag);
    onAdd(Tag, () => heard.push('other'));
    const { off } = run(define('second'));
    world.spawn(Tag);
    off!();
    world.spawn(Tag);
    expect(heard).toEqual(['first', 'second', 'other', 'other']);
  });

  test('children, named or not, in the order of a page load', () => {
    const [runTree, runExtras] = [hotModule(), hotModule()];
    const tree = (...names: string[]) => {
      const Tree = definePrefab();
      const Trunk = part(Tree, 'trunk');
      for (const name of names) part(Tree, name);
      return runTree({ Crown: part(Tree, 'crown'), Trunk, Tree }).Tree;
    };
    const world = createWorld();
    const Tree = tree('root');
    const extras = (name: string) => ({ Nest: part(Tree, name), Owl: part(Tree, 'owl') });
    runExtras(extras('nest'));
    expect(partsOf(world, world.spawn(Tree))).toEqual(['trunk', 'root', 'crown', 'nest', 'owl']);
    runExtras(extras('hive'));
    expect(partsOf(world, world.spawn(tree('knot', 'twig')))).toEqual([
      'trunk',
      'knot',
      'twig',
      'crown',
      'hive',
      'owl',
    ]);
    const warn = spyOnWarnings();
    runExtras({ Owl: part(Tree, 'owl') });
    expect(partsOf(world, world.spawn(tree()))).toEqual(['trunk', 'crown', 'owl']);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('Nest is gone from keepOnReload')]]);
  });
});

describe('what cannot be kept', () => {
  const Base = definePrefab();
  test.for<[string, () => unknown, () => unknown]>([
    [
      'it was a trait with { "x": plain }, and is now a trait with { "x": plain, "y": plain }',
      () => trait({ x: 0 }),
      () => trait({ x: 0, y: 0 }),
    ],
    ['now a trait with { "x": float64 }', () => trait({ x: types.f32() }), () => trait({ x: types.f64() })],
    ['"x": float32 × 3', () => trait({ x: types.vec2() }), () => trait({ x: types.vec3() })],
    ['"x": bool', () => trait({ x: types.u8() }), () => trait({ x: types.bool() })],
    ['float32 in {"m":1}', () => trait({ x: types.f32() }), () => trait({ x: types.f32(0, { m: 1 }) })],
    ['a capacity of 5', () => trait({ x: types.u8() }), () => trait({ x: types.u8() }, { capacity: 5 })],
    ['field "x" was 1, and is now 2', () => trait({ x: 1 }), () => trait({ x: 2 })],
    ['was 0, 0, and is now 0, 1', () => trait({ x: types.vec2() }), () => trait({ x: types.vec2([0, 1]) })],
    ['is now an exclusive relation', () => relation(), () => relation({ exclusive: true })],
    ['that destroys its sources', () => relation(), () => relation({ autoDestroy: 'orphan' })],
    ['it was a trait with no data, and is now a prefab', () => trait(), () => definePrefab()],
    ['a prefab that it inherits from has changed', () => definePrefab(), () => definePrefab(IsA(Base))],
    ['the relation that it orders has changed', () => ordered(ChildOf), () => ordered(relation())],
  ])('%s', ([message, before, after]) => {
    const run = hotModule();
    run({ Thing: before() });
    expect(() => run({ Thing: after() })).toThrow(/^parvi: Thing cannot be kept.*Reload the page/);
    expect(() => run({ Thing: after() })).toThrow(message);
    expect(() => run({ Thing: before() })).not.toThrow();
  });

  test('a refused reload changes nothing, not even the children of a prefab elsewhere', () => {
    const { Tree } = hotModule()({ Tree: definePrefab() });
    const run = hotModule();
    run({ Owl: part(Tree, 'owl'), Size: trait({ x: 1 }) });
    expect(() => run({ Owl: part(Tree, 'crow'), Size: trait({ x: 2 }) })).toThrow('Size cannot be kept');
    const world = createWorld();
    expect(partsOf(world, world.spawn(Tree))).toEqual(['owl']);
  });

  test('two names that part, or join', () => {
    const [run, Tag] = [hotModule(), trait()];
    run({ A: Tag, B: Tag });
    expect(() => run({ A: trait(), B: trait() })).toThrow('another name');
    const [other, Joined] = [hotModule(), trait()];
    other({ A: trait(), B: trait() });
    expect(() => other({ A: Joined, B: Joined })).toThrow('another name');
  });

  test('a class is refused only if it is used as a component', () => {
    const run = hotModule();
    run({ Engine: class {} });
    createWorld().spawn(run({ Engine: class {} }).Engine);
    expect(() => run({ Engine: class {} })).toThrow('Engine is a class or a plain value');
  });

  test('a trait that was used before the line', () => {
    const [run, Tag] = [hotModule(), trait()];
    run({ Tag: trait() });
    createWorld(Tag);
    expect(() => run({ Tag })).toThrow('Tag was used in a world before keepOnReload');
  });

  test('a renamed trait gets a warning, and its data is back when the edit is undone', () => {
    const warn = spyOnWarnings();
    const run = hotModule();
    const hero = createWorld().spawn(run({ Mana: trait({ points: 0 }) }).Mana({ points: 4 }));
    run({ Magic: trait({ points: 0 }) });
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('Mana is gone'));
    expect(hero.get(run({ Mana: trait({ points: 0 }) }).Mana)).toEqual({ points: 4 });
  });

  test('a child in a module without the line gets a warning', () => {
    const warn = spyOnWarnings();
    const run = hotModule();
    part(run({ House: definePrefab() }).House, 'door');
    run({ House: definePrefab() });
    expect(warn).toHaveBeenCalledWith(
      expect.stringContaining('House has a child prefab that no keepOnReload'),
    );
  });

  test('wrong calls', () => {
    const hot = { data: {} };
    keepOnReload({}, hot);
    expect(() => keepOnReload({}, hot)).toThrow('called twice in one module');
    for (const args of [
      [{}],
      [{}, {}],
      [{}, 'traits'],
      [{}, null],
      [[trait()], hot],
      [undefined, hot],
      [Base, hot],
    ])
      expect(() => keepOnReload(...(args as [never, never]))).toThrow(
        'Write keepOnReload({ Position }, import',
      );
  });
});
