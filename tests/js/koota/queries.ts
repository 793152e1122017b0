import type { Entity, QueryParameter, QueryResult, Trait } from 'parvi';
import type { Move } from './changes.js';
import type { Game } from './game.js';
import { DATA, print, RELATIONS, TRAITS, type Side } from './side.js';

type Term = (side: Side) => QueryParameter;

function anyTerms(game: Game): { title: string; terms: Term[] } {
  const parts: [string, Term][] = [];
  const [relation, target, trait] = [game.pick(RELATIONS), game.anyone(), game.pick(TRAITS)];
  // A target query comes first: koota's hash of it overwrites the terms before it.
  const pairs: [string, Term][] = [
    [`${relation}(${target})`, (side) => side.relations[relation](side.entities[target])],
    [`${relation}(*)`, (side) => side.relations[relation]('*')],
    [`${relation}(${trait})`, (side) => side.relations[relation](side.traits[trait])],
  ];
  if (game.below(2)) parts.push(game.pick(pairs));
  if (game.below(2)) for (const name of game.some(TRAITS, 2)) parts.push([name, (side) => side.traits[name]]);
  // At most one Or, which koota would merge with a second; only traits inside, since it fails on the rest.
  for (const modifier of ['Not', 'Or'] as const) {
    const names = game.some(TRAITS, 3);
    const term: Term = ({ library, traits }) =>
      (library[modifier] as typeof library.Not)(...names.map((name) => traits[name]));
    if (game.below(3) === 0) parts.push([`${modifier}(${names.join()})`, term]);
  }
  return { title: parts.map(([title]) => title).join(), terms: parts.map(([, term]) => term) };
}

/** koota keeps destroyed entities in a query of only Not, and excluded ones in a query of only a pair. */
function visible(side: Side, result: readonly Entity[]): readonly Entity[] {
  const isKoota = typeof side.world.entities[0] === 'number';
  return isKoota
    ? result.filter((entity) => side.world.has(entity) && !entity.has(side.library.IsExcluded))
    : result;
}

const query: Move = (game) => {
  const { title, terms } = anyTerms(game);
  const isCreated = game.below(2) === 0;
  game.both(`query ${title}`, (side) => {
    const parameters = terms.map((term) => term(side));
    const given = isCreated ? ([side.library.createQuery(...parameters)] as never[]) : parameters;
    const result = side.world.query(...given);
    const ids = result.sort().map((entity) => entity.id());
    const first = side.world.queryFirst(...given);
    return {
      matches: side.sorted(visible(side, result)),
      isSorted: ids.every((id, i) => i === 0 || ids[i - 1] <= id),
      hasFirst: first === undefined ? result.length === 0 : result.includes(first),
    };
  });
};

/** Loops go over traits alone, since koota hands out the wrong data for a pair. */
const loop: Move = (game) => {
  const names = game.some(TRAITS, 2);
  const withData = DATA.filter((name) => names.includes(name));
  const selected = withData.length > 0 && game.below(3) === 0 ? game.some(withData, 2) : undefined;
  const form = game.pick(['read', 'stores', 'default', 'auto', 'always', 'never'] as const);
  const step = game.below(3);
  game.both(`loop over ${names.join()}, selecting ${selected?.join()}: ${form} by ${step}`, (side) => {
    const traitsOf = (chosen: typeof names) => chosen.map((name) => side.traits[name]);
    let result = side.world
      .query(...traitsOf(names))
      .sort((a, b) => side.label(a)! - side.label(b)!) as unknown as QueryResult<[Trait]>;
    if (selected) result = result.select(...(traitsOf(selected) as [Trait]));
    const seen: string[] = [];
    const visit = (records: { n: number }[], entity: Entity, index: number) => {
      seen.push(`${index} ${side.label(entity)} ${print(records)}`);
      if (side.label(entity)! % 3 > 0) records.forEach((record, i) => (record.n += step * (1 - i)));
    };
    if (form === 'read') result.readEach(visit);
    else if (form === 'default') result.updateEach(visit);
    else if (form !== 'stores') result.updateEach(visit, { changeDetection: form });
    else
      result.useStores((stores, entities) => {
        for (const store of stores) {
          for (const id of entities.map((entity) => entity.id()))
            seen.push(String(Array.isArray(store) ? store[id].n++ : store.n[id]++));
        }
      });
    return seen;
  });
};

export const reads = [query, query, query, loop, loop];
