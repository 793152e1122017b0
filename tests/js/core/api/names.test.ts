import { inspect as format } from 'node:util';
import {
  addComponent,
  ChildOf,
  createChanged,
  createWorld,
  defineComponent,
  definePrefab,
  defineRelation,
  inspect,
  IsA,
  IsExcluded,
  onAdd,
  ordered,
  relation,
  setNames,
  trait,
  types,
  type Entity,
} from 'parvi';
import { compile } from 'parvi/compile';
import { kernel } from 'parvi/kernel';
import { Transform } from 'parvi/scene';
import { spatialIndex } from 'parvi/spatial';
import { describe, expect, test } from 'vitest';

const Position = trait({ x: types.f32(), y: types.f32() });
const Aim = trait({ at: types.ref(), from: types.vec2() });
const Label = trait({ text: 'none', friend: undefined as Entity | undefined });
const Bag = trait(() => ['rope']);
const Player = trait();
const Owes = relation({ store: { amount: 0 } });
const Children = ordered(ChildOf);
const Sprite = defineComponent(() => []);
const Plant = definePrefab(Position({ y: 1 }));
const Tree = definePrefab(IsA(Plant));
class Engine {
  power = 7;
}
class Sealed {
  #secret = 1;
  read = () => this.#secret;
}
const Speeds = { value: [] };
setNames({ Position, Aim, Label, Bag, Player, Owes, Children, Sprite, Plant, Tree, Motor: Engine, Speeds });

describe('names in errors', () => {
  const world = createWorld();
  const hero = world.spawn(Position, Sprite, Tree);
  const dead = world.spawn();
  dead.destroy();

  test.for<[string, () => unknown]>([
    ['field "x" of Position was given "far"', () => hero.set(Position, { x: 'far' as never })],
    ['Position, which is not a relation', () => hero.targetFor(Position as never)],
    ['Owes, a relation without a target. Call it with one: Owes(parent)', () => hero.add(Owes as never)],
    ['Name an entity: Owes(parent)', () => hero.add(Owes('*'))],
    ['Position, a trait with values', () => hero.has(Position({ x: 1 }) as never)],
    ['set was given Sprite', () => hero.set(Sprite as never, 1 as never)],
    ['set was given Tree', () => hero.set(Tree as never, 1 as never)],
    ['Motor was given 3 as its params', () => hero.add([Engine, 3] as never)],
    ['cannot be given a trait (Position)', () => dead.add(Position({ x: 1 }))],
    ['cannot be stripped of a trait (Owes)', () => dead.remove(Owes(hero))],
    ['cannot be written to (Position)', () => dead.set(Position, { x: 1 })],
    ['cannot be subscribed to (Position)', () => dead.subscribe(Position, () => {})],
    ['cannot be used as a target of Owes', () => hero.add(Owes(dead))],
    ['cannot be used as a target of ChildOf', () => world.spawn(Player, ChildOf(dead))],
    ['given as a target of Owes in world', () => world.query(Position, Owes(createWorld().spawn()))],
    ['query(Changed(Owes), Owes(parent))', () => createChanged()(Owes(hero) as never)],
    ['subscribe was given Owes, a relation', () => hero.subscribe(Owes as never, () => {})],
    ['onAdd was given Owes, a pair', () => onAdd(Owes(hero), () => {})],
    ['is a child of Plant, one that it inherits from', () => definePrefab(IsA(Tree), ChildOf(Plant))],
    ["in Bag, a prefab's default holds", () => definePrefab(Bag(new Sealed() as never))],
    ['IsA was given ChildOf', () => IsA(ChildOf as never)],
    ['IsA was given Transform', () => IsA(Transform as never)],
    ['was given Player as its world', () => addComponent(Player as never, 1, Position)],
  ])('%s', ([message, call]) => expect(call).toThrow(message));

  test('a kernel, a system and an index give their names, in the stack too', async () => {
    const move = kernel([Position], { dt: types.f32() }, ([p], { dt }) => void (p.x = p.x.add(dt)));
    const units = spatialIndex([Position], { at: [Position, 'x', 'y'] });
    const fight = compile([Position], { units }, ([p], { units }) => {
      if (units.nearest([p.x, p.y], 1)) p.x = 0;
    });
    expect(() => fight.runSync(world)).toThrow('parvi: a system asks a spatial index that has not');
    setNames({ 'move $&': move, fight, units });
    const named = 'parvi: in fight, a system asks units, a spatial index that has not been updated';
    await expect(fight.run(world)).rejects.toThrow(named);
    await expect(fight.run(world)).rejects.toHaveProperty('stack', expect.stringContaining(named));
    expect(() => units.within(world, [0], 1)).toThrow('parvi: in units, the length of the point');
    expect(() => move.runSync(world, { dt: 1 }, { fast: true } as never)).toThrow(
      'in move $&, runSync has no',
    );
    move.dispose();
    expect(() => move.runSync(world, { dt: 1 })).toThrow('parvi: in move $&, this kernel has been disposed');
  });

  test("a listener's own error passes through a named system as it is", () => {
    const own = createWorld();
    const tag = compile([Position], { Player }, (_, { Player }, self) => self.add(Player));
    setNames({ tag });
    const error = new Error('mine');
    own.spawn(Position);
    own.onAdd(Player, () => {
      throw error;
    });
    expect(() => tag.runSync(own)).toThrow(/^mine$/);
  });
});

describe('setNames', () => {
  test("takes a module's namespace, and passes over what is no object", async () => {
    const fixtures = await import('./named-module.js');
    setNames(fixtures);
    expect(inspect(createWorld().spawn(fixtures.Mana)).components).toEqual({ Mana: { points: 5 } });
  });

  test.for([undefined, 'Position', [Position], Position, Tree, new Map()])('refuses %s', (value) => {
    expect(() => setNames(value as never)).toThrow('Write setNames({ Position })');
  });

  test('changes nothing but the label', () => {
    const world = createWorld(Player);
    expect(world.traits.has(Player)).toBe(true);
    expect(() => world.set(Player, {})).not.toThrow();
  });
});

describe('inspect', () => {
  test('gives every kind of component as data that JSON can hold', () => {
    const world = createWorld();
    const [bank, shop] = [world.spawn(Children), world.spawn()];
    const hero = world.spawn(Tree, Aim({ at: shop }), Label, Bag, Player, Sprite, Engine, ChildOf(bank));
    hero.add(Owes(bank, { amount: 3 }), Owes(shop));
    addComponent(world, hero.id(), Speeds);
    expect(JSON.parse(JSON.stringify(inspect(hero)))).toEqual({
      id: hero.id(),
      generation: hero.generation(),
      isAlive: true,
      components: {
        Tree: true,
        Plant: true,
        Position: { x: 0, y: 1 },
        Aim: { at: shop.id(), from: [0, 0] },
        Label: { text: 'none' },
        Bag: ['rope'],
        Player: true,
        Sprite: true,
        Motor: { power: 7 },
        Speeds: true,
        ChildOf: [{ target: bank.id(), value: true }],
        Owes: [
          { target: bank.id(), value: { amount: 3 } },
          { target: shop.id(), value: { amount: 0 } },
        ],
      },
    });
    expect(inspect(bank).components).toEqual({ Children: [hero.id()] });
  });

  test('keeps components of one name apart, and any name is only a key', () => {
    const [first, second, third] = [trait({ a: 1 }), trait({ b: 2 }), defineRelation()];
    setNames({ Health: first });
    setNames({ Health: second, ['__proto__']: third });
    const world = createWorld();
    const { components } = inspect(world.spawn(first, second, third(world.spawn()), IsExcluded));
    expect(Object.entries(components)).toEqual([
      ['IsExcluded', true],
      ['Health', { a: 1 }],
      ['Health (2)', { b: 2 }],
      ['__proto__', [{ target: 1, value: true }]],
    ]);
  });

  test("shows nothing of an id's next owner, or after a reset or a destroy", () => {
    const world = createWorld();
    const gone = world.spawn(Player);
    gone.destroy();
    const next = world.spawn(Position);
    expect([next.id(), inspect(gone)]).toMatchObject([gone.id(), { isAlive: false, components: {} }]);
    expect(inspect(gone).components).toEqual({});
    world.reset();
    const last = world.spawn(Player);
    expect([inspect(next).components, inspect(last).components]).toEqual([{}, { Player: true }]);
    world.destroy();
    expect(inspect(last).components).toEqual({});
  });

  test("uses up no tracker's events, and its records are copies", () => {
    const world = createWorld();
    const Changed = createChanged();
    const hero = world.spawn(Position);
    hero.set(Position, { x: 2 });
    (inspect(hero).components.Position as { x: number }).x = 9;
    expect([...world.query(Changed(Position))]).toEqual([hero]);
    expect(hero.get(Position)!.x).toBe(2);
  });

  test('refuses an id, and says how to get its entity', () => {
    expect(() => inspect(3 as never)).toThrow('use getEntity(world, id)');
  });
});

test('Node logs an entity with its components, also where entities hold each other', () => {
  const world = createWorld();
  const [hero, friend] = [world.spawn(Position({ x: 3 }), Player), world.spawn(Label)];
  expect(format([hero])).toBe('[ Entity 1 { Position: { x: 3, y: 0 }, Player: true } ]');
  expect(format([hero], { depth: 0 })).toBe('[ Entity 1 ]');
  friend.set(Label, { friend });
  expect(format(friend, { depth: null })).toBe("Entity 2 { Label: { text: 'none', friend: Entity 2 } }");
  expect(format(world.spawn(Owes(hero, { amount: 2 })))).toContain('value: { amount: 2 }');
  expect(format(new Proxy(hero, {}))).toContain('entityId: 1');
  hero.destroy();
  expect(format(hero)).toBe('Entity 1 (destroyed)');
});
