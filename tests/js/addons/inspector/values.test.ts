import {
  addComponent,
  createWorld,
  defineComponent,
  defineRelation,
  getStore,
  ordered,
  relation,
  setNames,
  trait,
  types,
  type Entity,
} from 'parvi';
import { mountInspector } from 'parvi/inspector';
import { afterEach, expect, test } from 'vitest';
import { editCell, keyOf, sectionsOf } from '../../../../js/addons/inspector/read/entity.js';
import { stateOf } from '../../../../js/core/extension.js';

const world = createWorld();
const state = stateOf(world, 'a test');
const opened = new Map<string, number>();
afterEach(() => {
  world.reset();
  opened.clear();
});

/** An entity's rows, with every object opened. */
function rowsOf(entity: Entity) {
  const read = () => sectionsOf(state, entity.id(), opened).flatMap(({ rows }) => rows);
  for (let depth = 0; depth < 3; depth++)
    for (const { key, shown } of read()) if (shown === 0) opened.set(key, 30);
  return read();
}

const textsOf = (entity: Entity) =>
  Object.fromEntries(rowsOf(entity).map(({ label, cells }) => [label, cells.map(({ text }) => text).join()]));

function edit(entity: Entity, label: string, text: string, lane = 0): string | undefined {
  const rowKey = rowsOf(entity).find((row) => row.label === label)!.key;
  return editCell(state, keyOf(state, entity.id()), opened, { rowKey, lane }, text);
}

test('without a page, mountInspector says what to use instead', () => {
  expect(() => mountInspector(world)).toThrow(/needs a page.*inspect\(entity\)/);
  expect(() => mountInspector({} as never)).toThrow(/mountInspector was given an object as its world/);
  expect(() => mountInspector(world, { root: 1 } as never)).toThrow(/no option "root"/);
});

test.for([
  ['i8', ['-128', '127'], ['-129', '128', '1.5', '']],
  ['u8c', ['0', '255'], ['-1', '256']],
  ['u32', ['4294967295'], ['4294967296', 'NaN']],
  ['i64', ['-9223372036854775808'], ['9223372036854775808', '1e3']],
  ['u64', ['18446744073709551615'], ['-1']],
  ['f32', ['0.1', '16777216', '1.0000001', '-Infinity'], ['1e39', 'NaN', '1,5', '0x10', ' ']],
  ['f64', ['1e+39', '0.30000000000000004'], ['1e309', '1 2']],
] as const)('a field of type %s takes what it can hold, and refuses the rest', ([type, good, bad]) => {
  const entity = world.spawn(trait({ value: types[type]() }));
  for (const text of good)
    expect([edit(entity, 'value', text), textsOf(entity).value]).toEqual([undefined, text]);
  for (const text of bad) expect(edit(entity, 'value', text), text).toMatch(/this field/i);
  expect(textsOf(entity).value).toBe(good.at(-1));
});

test("reading runs none of a value's code, whatever it overrides", () => {
  const trap = (): never => expect.unreachable();
  class Bag extends Map<unknown, unknown> {}
  class Floats extends Float32Array {}
  const [bag, floats] = [new Bag([[{ toString: trap }, 1]]), new Floats([0.1, 2])];
  for (const { prototype } of [Bag, Floats])
    for (const key of ['size', 'length', 'entries', 'get', Symbol.iterator, Symbol.toStringTag])
      Object.defineProperty(prototype, key, { get: trap });
  Object.defineProperty(Floats, 'name', { get: trap });
  const { proxy: revoked, revoke } = Proxy.revocable({}, {});
  const value = { bag, floats, revoked, bare: Object.create(null), symbol: Symbol('s'), trap };
  const entity = world.spawn(
    trait(() => Object.defineProperty(value, 'lazy', { enumerable: true, get: trap })),
  );
  revoke();
  expect(textsOf(entity)).toEqual({
    bag: 'Bag(1)',
    Object: '1',
    floats: '0.1,2',
    revoked: 'Object',
    bare: 'Object',
    symbol: 'Symbol(s)',
    trap: 'function trap',
    lazy: 'a getter, not run',
  });
});

test('an edit goes to the object that the entity has now', () => {
  const Route = trait(() => ({ speed: 1 }));
  const entity = world.spawn(Route);
  const [{ key: rowKey }] = rowsOf(entity);
  const key = keyOf(state, entity.id());
  entity.set(Route, { speed: 2 });
  editCell(state, key, opened, { rowKey, lane: 0 }, '3');
  expect(entity.get(Route)).toEqual({ speed: 3 });
  entity.destroy();
  const heir = world.spawn(Route);
  expect(editCell(state, key, opened, { rowKey, lane: 0 }, '4')).toMatch(/gone/);
  expect([heir.id(), heir.get(Route)]).toEqual([key.id, { speed: 1 }]);
});

test('an empty field takes JSON or an entity, and a field of entities takes an id or nothing', () => {
  const Plain = trait({ leader: null, extra: undefined });
  const Typed = trait({ ref: types.ref(), id: types.entity() });
  const [other, entity] = [world.spawn(), world.spawn(Plain, Typed)];
  expect(edit(entity, 'extra', 'hello')).toMatch(/Type JSON/);
  for (const label of ['leader', 'ref', 'id']) edit(entity, label, '#1');
  edit(entity, 'extra', '{"a":1}');
  expect([entity.get(Plain), entity.get(Typed)]).toEqual([
    { leader: other, extra: { a: 1 } },
    { ref: other, id: 1 },
  ]);
  for (const label of ['ref', 'id']) edit(entity, label, '');
  expect(entity.get(Typed)).toEqual({ ref: undefined, id: 0 });
});

test("a user's own stores are read and written by id", () => {
  const Columns = { x: new Float32Array(8), flags: new Uint8Array(8) };
  const ByKey = defineComponent(() => ({ 2: 'two' }));
  const Holds = defineRelation({ component: () => new Map([[2, { count: 5 }]]) });
  const [target, entity] = [world.spawn(), world.spawn()];
  for (const component of [Columns, ByKey, Holds(target)]) addComponent(world, entity.id(), component);
  getStore(world, ByKey);
  getStore(world, Holds(target));
  expect(edit(entity, 'flags', '300')).toMatch(/0 to 255/);
  for (const label of ['x', 'count']) expect(edit(entity, label, '7')).toBeUndefined();
  expect([Columns.x[2], getStore(world, Holds(target)).get(2)]).toEqual([7, { count: 7 }]);
  expect(rowsOf(entity).map(({ cells }) => cells[0].text)).toContain('two');
});

test('what is frozen, ordered, cut short or on several lines cannot be edited', () => {
  const Parent = relation();
  const Text = trait({
    long: 'x'.repeat(5000),
    lines: 'a\nb',
    frozen: () => Object.freeze({ n: 1, v: Object.freeze([1]) }),
  });
  const entity = world.spawn(Text, ordered(Parent));
  const child = world.spawn(Parent(entity));
  const cells = rowsOf(entity).flatMap(({ cells }) => cells);
  expect(cells.filter(({ write }) => write)).toEqual([]);
  expect(cells.at(-1)).toMatchObject({ link: child.id() });
});

test('a long list comes a page at a time, and a cycle only as deep as it is opened', () => {
  const Items = trait(() => new Array(1e6).fill('item'));
  const Loop = trait(() => {
    const loop: { self?: object } = {};
    return Object.assign(loop, { self: loop });
  });
  setNames({ Loop });
  expect(rowsOf(world.spawn(Items)).at(-1)!.more).toMatchObject({ shown: 30, hidden: 999_970 });
  expect(rowsOf(world.spawn(Loop)).at(-1)!.name).toBe('Loop self self self self');
});
