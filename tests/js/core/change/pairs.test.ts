import {
  createAdded,
  createQuery,
  IsExcluded,
  Not,
  Or,
  query,
  relation,
  runtimeInfo,
  trait,
  types,
  type Entity,
} from 'parvi';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { found, idsOf, times, world } from '../api/fixtures.js';

const Tag = trait();
let [a, b, c]: Entity[] = [];

beforeEach(() => {
  [a, b, c] = times(3, () => world.spawn());
});

describe.each([false, true])('with exclusive: %s', (exclusive) => {
  const Owes = relation({ exclusive, store: { sum: 1, notes: () => [] as string[] } });
  const Likes = relation({ exclusive });

  test('a pair is found by its target, by the id of its target and by the wildcard', () => {
    a.add(Likes(b));
    expect([Likes(b), Likes(b.id()), Likes('*'), Likes(c)].map((pair) => a.has(pair))).toEqual([
      ...[true, true, true, false],
    ]);
    expect([found(Likes(b)), found(Likes(b.id())), found(Likes('*')), found(Likes)]).toEqual(
      Array(4).fill([a]),
    );
    expect([a.targetFor(Likes), b.targetFor(Likes), b.targetsFor(Likes)]).toEqual([b, undefined, []]);
    expect([world.queryFirst(Likes(b)), world.queryFirst(Likes(a))]).toEqual([a, undefined]);
  });

  test('spawns with a last pair reach observers and trackers, and go on past each growth', () => {
    const Added = createAdded();
    const entered: Entity[] = [];
    world.onQueryAdd([Tag, Likes(a)], (entity) => entered.push(entity));
    const fans = times(1000, () => world.spawn(Tag, Likes(a)));
    expect([entered, found(Tag, Likes(a)), found(Added(Likes))]).toEqual([fans, fans, fans]);
  });

  test('a getter among the values of a spawn may run a query, and sees the one handle of the new entity', () => {
    const Size = trait({ metres: types.f32() });
    world.spawn(Size, Likes(a));
    let last: Entity | undefined;
    const values = {
      get metres() {
        last = world.query(Size).at(-1);
        return 1;
      },
    };
    for (const rest of [[], [Likes(a)]]) {
      const entity = world.spawn(Size(values), ...rest);
      expect([entity.generation(), entity === last]).toEqual([0, true]);
    }
  });

  test('a spawn is refused whole if a getter among its values destroys the target', () => {
    const Size = trait({ metres: types.f32() });
    world.spawn(Size, Likes(a));
    const values = {
      get metres() {
        if (b.isAlive()) b.destroy();
        return 1;
      },
    };
    expect(() => world.spawn(Size(values), Likes(b))).toThrow('cannot be used as a target');
    expect(found(Size)).toHaveLength(1);
  });

  test('a pair has data of its own, which onAdd sees and a second add leaves', () => {
    const seen: unknown[] = [];
    world.onAdd(Owes, (source, target) => seen.push(source.get(Owes(target))!.sum));
    a.add(Owes(c, { sum: 6 }));
    a.add(Owes(c, { sum: 7 }));
    b.add(Owes(c));
    b.get(Owes(c))!.notes.push('late');
    b.set(Owes(c), ({ sum }) => ({ sum: sum + 1 }));
    expect([seen, a.get(Owes(c))]).toEqual([[6, 1], { sum: 6, notes: [] }]);
    expect([b.get(Owes(c)), b.get(Owes(a))]).toEqual([{ sum: 2, notes: ['late'] }, undefined]);
  });

  test('a new pair does not inherit the data of a removed one', () => {
    a.add(Owes(b, { sum: 9, notes: ['old'] }));
    a.remove(Owes(b));
    a.add(Owes(c));
    expect(a.get(Owes(c))).toEqual({ sum: 1, notes: [] });
  });

  test('a store can be a factory, and values go over its object', () => {
    const Route = relation({ exclusive, store: () => ({ stops: 2, fare: 1 }) });
    a.add(Route(b, { fare: 5 }));
    a.get(Route(b))!.stops++;
    expect(a.get(Route(b))).toEqual({ stops: 3, fare: 5 });
  });

  test('removing one relation keeps another with the same target', () => {
    a.add(Likes(b), Owes(b));
    a.remove(Likes(b));
    expect([found(Owes('*')), found(Owes(b)), found(Likes('*')), found(Likes(b))]).toEqual([
      [a],
      [a],
      [],
      [],
    ]);
  });

  test('a pair goes with its target, and the next holder of the id is not its heir', () => {
    a.add(Likes(b), Tag);
    const listener = vi.fn();
    world.onAdd(Likes(b), listener);
    const stored = createQuery(Tag, Likes(b));
    expect([found(Likes('*')), [...world.query(stored)]]).toEqual([[a], [a]]);
    b.destroy();
    const heir = world.spawn();
    expect([found(Likes('*')), found(Likes(heir)), a.targetsFor(Likes)]).toEqual([[], [], []]);
    a.add(Likes(heir));
    expect([found(Tag, Likes(heir)), [...world.query(stored)], listener.mock.calls]).toEqual([[a], [], []]);
  });

  test('pairs combine with traits, Not, Or and each other', () => {
    a.add(Likes(c), Owes(b), Tag);
    b.add(Likes(c), Owes(a));
    const hidden = world.spawn(Likes(c), IsExcluded);
    expect([found(Likes(c)), found(Likes(c), Tag), found(Likes(c), Owes(a))]).toEqual([[a, b], [a], [b]]);
    expect([found(Not(Owes(a))), found(Or(Owes(a), Tag)), hidden.has(Likes(c))]).toEqual([
      [a, c],
      [a, b],
      true,
    ]);
    expect([...query(world, [Likes(c)])]).toEqual(idsOf([a, b]));
  });

  test('listeners get the target, and a pair narrows what they hear', () => {
    const heard: string[] = [];
    for (const [name, term] of Object.entries({ any: Owes, star: Owes('*'), c: Owes(c) })) {
      for (const [sign, on] of [
        ['+', world.onAdd],
        ['~', world.onChange],
        ['-', world.onRemove],
      ] as const) {
        on(term, (source, target) => heard.push(`${name}${sign}${source.get(Owes(target))!.sum}`));
      }
    }
    for (const target of [b, c]) {
      a.add(Owes(target));
      a.set(Owes(target), { sum: 2 });
      target.destroy();
    }
    expect(heard.join(' ')).toBe(
      'any+1 star+1 any~2 star~2 any-2 star-2 any+1 star+1 c+1 any~2 star~2 c~2 any-2 star-2 c-2',
    );
  });

  test('an observer of a pair hears of its sources, to the death of the target', () => {
    const heard: number[] = [];
    world.onQueryAdd([Likes(c)], (source) => heard.push(source.id()));
    world.onQueryRemove([Likes(c)], (source) => heard.push(-source.id()));
    a.add(Likes(b));
    world.addMany([a, b], Likes(c));
    a.remove(Likes(c));
    c.destroy();
    a.add(Likes(world.spawn()));
    expect(heard).toEqual([1, 2, -1, -2]);
  });

  test('a target query follows the traits and the pairs of targets', () => {
    const forms = [Likes(Tag), Likes(createQuery(Tag)), Likes(Or(Tag), Not(Owes('*')))];
    const run = () => forms.map((pair) => found(pair).length + Number(a.has(pair))).join('');
    const steps = [
      () => a.add(Likes(b)),
      () => b.add(Tag),
      () => b.add(Owes(c)),
      () => b.add(IsExcluded),
      () => b.remove(IsExcluded, Owes(c)),
      () => b.destroy(),
    ];
    expect(steps.map((step) => (step(), run()))).toEqual(['000', '222', '220', '000', '222', '000']);
  });

  test('target queries nest, and observers hear of a change two links away', () => {
    const heard: number[] = [];
    world.onQueryAdd([Likes(Likes(Tag))], (source) => heard.push(source.id()));
    world.onQueryRemove([Likes(Likes(Tag))], (source) => heard.push(-source.id()));
    a.add(Likes(b));
    b.add(Likes(c));
    c.add(Tag);
    expect([found(Likes(Likes(Tag))), found(Likes(Likes(c))), heard]).toEqual([[a], [a], [1]]);
    c.destroy();
    expect([found(Likes(Likes(Tag))), heard]).toEqual([[], [1, -1]]);
  });

  test('queries on targets hold no memory once the targets are gone', () => {
    const sizes = times(6, () => {
      for (const target of times(200, () => world.spawn())) {
        a.add(Likes(target));
        world.query(Likes(target), Not(Tag));
        target.destroy();
      }
      return runtimeInfo().heapBytes;
    });
    expect(sizes[5]).toBe(sizes[1]);
  });
});

describe('a relation with many targets', () => {
  const Owes = relation({ store: { sum: 0 } });

  test("keeps each pair's data as the last target takes a removed one's place", () => {
    const debtor = world.spawn(...[a, b, c].map((target) => Owes(target, { sum: target.id() })));
    debtor.remove(Owes(a));
    expect(debtor.targetsFor(Owes)).toEqual([c, b]);
    expect([debtor.get(Owes(b)), debtor.get(Owes(c)), found(Owes('*'))]).toEqual([
      { sum: 2 },
      { sum: 3 },
      [debtor],
    ]);
  });

  test('loses the targets that a wildcard or a target query names', () => {
    const listener = vi.fn();
    world.onRemove(Owes, listener);
    b.add(Tag);
    a.add(Owes(a), Owes(b), Owes(c));
    a.remove(Owes(Tag));
    expect(a.targetsFor(Owes)).toEqual([a, c]);
    a.remove(Owes('*'));
    expect([found(Owes('*')), listener.mock.calls.map(([, target]) => target)]).toEqual([[], [b, a, c]]);
  });

  test('holds 20,000 targets of one source, and as many sources of one target', () => {
    const ids = world.spawnMany(20_000, Owes(b));
    for (const id of ids) a.add(Owes(id, { sum: id }));
    world.destroyMany(ids.filter((id) => id % 2 === 0));
    const left = [...ids.filter((id) => id % 2 === 1)];
    expect(idsOf(found(Owes(b)))).toEqual(left);
    expect(new Set(a.targetsFor(Owes).map((target) => a.get(Owes(target))!.sum))).toEqual(new Set(left));
  });

  test('shows its data to useStores by source and then by target', () => {
    a.add(Owes(b, { sum: 1 }), Owes(c, { sum: 2 }));
    world.query(Owes('*')).useStores(([store]) => {
      const sums = (store.sum as unknown as number[][])[a];
      sums[1] += sums[0];
    });
    expect(a.get(Owes(c))).toEqual({ sum: 3 });
  });
});

describe('an exclusive relation', () => {
  const Aims = relation({ exclusive: true, store: { force: 1 } });

  test('replaces its target and its data, without leaving the wildcard', () => {
    a.add(Aims(b, { force: 5 }));
    const heard: unknown[] = [];
    world.onRemove(Aims, (_, target) => heard.push(['-', target, a.get(Aims(target))]));
    world.onAdd(Aims, (_, target) => heard.push(['+', target, a.get(Aims(target))]));
    world.onQueryRemove([Aims('*')], () => heard.push('left'));
    a.add(Aims(c));
    a.add(Aims(c, { force: 9 }));
    expect(heard).toEqual([
      ['-', b, { force: 5 }],
      ['+', c, { force: 1 }],
    ]);
    expect([a.targetsFor(Aims), found(Aims(b)), found(Aims(c))]).toEqual([[c], [], [a]]);
  });

  test('keeps the last of the targets in one call', () => {
    const listener = vi.fn();
    world.onAdd(Aims, listener);
    const source = world.spawn(Aims(a), Aims(b));
    expect([source.targetsFor(Aims), listener.mock.calls]).toEqual([[b], [[source, b]]]);
  });

  test.each([
    ['aims elsewhere', () => a.add(Aims(a)), () => [c]],
    ['aims at the new target', () => a.add(Aims(c)), () => [c]],
    ['removes the pair', () => a.remove(Aims('*')), () => [c]],
    ['destroys the old target', () => b.destroy(), () => [c]],
    ['destroys the new target', () => c.destroy(), () => []],
    ['destroys the source', () => a.destroy(), () => []],
    ['resets the world', () => world.reset(), () => []],
  ])('stays in step with its listeners when the hook of a replacement %s', (_, meddle, expected) => {
    const heard: Entity[] = [];
    const stop = world.onRemove(Aims, () => (stop(), meddle()));
    world.onAdd(Aims, (_, target) => heard.push(target));
    world.onRemove(Aims, (_, target) => expect(heard.pop()).toBe(target));
    a.add(Aims(b));
    a.add(Aims(c));
    expect([a.targetsFor(Aims), heard]).toEqual([expected(), expected()]);
  });
});
