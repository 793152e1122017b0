import { ChildOf, createWorld, Not, trait } from 'parvi';
import { Universe, type SystemBuilder } from 'parvi/universe';
import { expect, test } from 'vitest';
import { errorOf, failing, world } from '../../core/api/fixtures.js';
import { Foo } from './classes.js';

const Health = trait({ points: 100 });
const bad = (value: unknown) => value as never;
const withAll = (universe: Universe, ...args: unknown[]) =>
  Reflect.apply(universe.entity.create().with, universe.entity.create(), args);
const system = (build: (builder: SystemBuilder) => unknown) => (universe: Universe) =>
  universe.systems.create(build);
const ran = failing('a refused system ran');

const mistakes: [string, (universe: Universe) => unknown][] = [
  ['new Universe was given null as its world', () => new Universe(bad(null))],
  ['with was given undefined, which is not a component', (u) => withAll(u, undefined)],
  ['with was given "Foo", which is not a component', (u) => withAll(u, 'Foo')],
  ['Pass a class (not an instance)', (u) => withAll(u, new Foo('foo'))],
  ['with was given a function that is not a class', (u) => withAll(u, () => new Foo('foo'))],
  ['"all" of a query was given a function that is not a class', (u) => u.entity.query({ all: [bad(trait)] })],
  ['with was given ChildOf, a relation without a target', (u) => withAll(u, ChildOf)],
  ['with was given more than one value for trait', (u) => withAll(u, Health, 1, 2)],
  ['with was given more than one value for class Foo', (u) => withAll(u, [Foo, ['a']], 'b')],
  ['was given 5 as its value', (u) => u.entity.create().with(Health, bad(5)).build()],
  ['query was given undefined', (u) => u.entity.query(bad(undefined))],
  ['query was given class Foo', (u) => u.entity.query(bad(Foo))],
  ['query was given trait', (u) => u.entity.query(bad(Health))],
  ['query was given an array', (u) => u.entity.query(bad([Foo]))],
  ['query was given an object', (u) => u.entity.query(bad(ChildOf('*')))],
  ['"every" is not a part of a query', (u) => u.entity.query(bad({ every: [Foo] }))],
  ['"all" of a query is class Foo. Pass an array', (u) => u.entity.query({ all: bad(Foo) })],
  ['"none" of a query was given undefined', (u) => u.entity.query({ none: [bad(undefined)] })],
  ['"any" of a query was given an array', (u) => u.entity.query((qb) => qb.any(bad([Foo])))],
  ['"all" of a query was given a modifier', (u) => u.entity.query({ all: [bad(Not(Foo))] })],
  ['the function of a query returned an object', (u) => u.entity.query(() => bad({ all: [Foo] }))],
  ['entity 7 does not exist', (u) => u.entity.add(7, Foo, 'foo')],
  ['"7" was given as the entity of remove', (u) => u.entity.remove(bad('7'), Foo)],
  ['belongs to another world', (u) => u.entity.destroy(createWorld().spawn())],
  ['systems.create was given an object', system(bad({}))],
  ['system "#1" was given 1 as its name', system((b) => b.setName(bad(1)))],
  ['system "Idle" has nothing to run', system((b) => b.setName('Idle').query({}))],
  ['addUpdateOne was given undefined', system((b) => b.addUpdate(ran).addUpdateOne(bad(undefined)))],
  ['was given a query too late', system((b) => b.addUpdate(ran).query({}))],
  ['Call query once', system((b) => b.query({}).query({}))],
  [
    'given as a target of ChildOf in world',
    system((b) => b.query({ all: [ChildOf(createWorld().spawn())] }).addUpdate(ran)),
  ],
  ['systems.remove was given "Move"', (u) => u.systems.remove(bad('Move'))],
  ['update was given undefined as dt', (u) => u.update(bad(undefined))],
  ['update was given NaN as dt', (u) => u.update(NaN)],
];

test.each(mistakes)('a mistake changes nothing, and its error says: %s', (text, mistake) => {
  const universe = new Universe(world);
  const { message } = errorOf(() => mistake(universe)) as Error;
  expect(message).toMatch(/^parvi: /);
  expect(message).toContain(text);
  universe.update(0);
  expect(world.query()).toHaveLength(0);
});
