import * as koota from 'koota';
import * as kootaReact from 'koota/react';
import * as parvi from 'parvi';
import * as parviReact from 'parvi/react';
import { expect, test } from 'vitest';
import { kootaLibrary, type Library } from './side.js';

const kinds = (owner: object, names: string[]) =>
  names.map((name) => `${name}: ${typeof (owner as any)[name]}`);

test('every export of koota but $internal is in parvi', () => {
  const names = Object.keys(koota).filter((name) => name !== '$internal');
  expect(names).toContain('createWorld');
  expect(kinds(parvi, names)).toEqual(kinds(koota, names));
});

test('parvi/react has the exports of koota/react', () => {
  expect(Object.keys(parviReact).sort()).toEqual(Object.keys(kootaReact).sort());
});

test.each<[string, (library: Library) => object]>([
  ['a world', (library) => library.createWorld()],
  ['a trait', (library) => library.trait({ x: 0 })],
  ['a modifier', (library) => library.Or(library.trait())],
  ['a query', (library) => library.createQuery()],
  ['a result', (library) => library.createWorld().query()],
  ['a set of actions', (library) => library.createActions(() => ({}))],
  ['a pair', (library) => library.relation()('*')],
  ['the universe', (library) => library.universe],
])("%s has all of koota's properties", (_, make) => {
  const theirs = make(kootaLibrary);
  const names = Object.keys(theirs);
  expect(names).not.toEqual([]);
  expect(kinds(make(parvi), names)).toEqual(kinds(theirs, names));
});

test('an entity has each method that koota gives to numbers', () => {
  const names = Object.keys(Number.prototype);
  expect(names).toContain('targetsFor');
  expect(kinds(parvi.createWorld().spawn(), names)).toEqual(kinds(Number.prototype, names));
});
