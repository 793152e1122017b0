import type { ConfigurableTrait } from 'parvi';
import type { Game } from './game.js';
import { DATA, RELATIONS, TRAITS, type RelationName, type Side } from './side.js';

export type Move = (game: Game) => void;

/** A trait or a pair, with or without a value, for either side. */
function anyAdditions(game: Game): {
  title: string;
  isPair: boolean;
  on: (side: Side) => ConfigurableTrait[];
} {
  const traits = game.some(TRAITS, 4);
  const relations = game.parvi.living().length > 0 && game.below(2) ? game.some(RELATIONS, 2) : [];
  const targets = relations.map(() => game.anyone());
  const n = game.below(4);
  const value = (name: string) => (n > 0 && [...DATA, 'Owes', 'Aims'].includes(name) ? { n } : undefined);
  return {
    title: `${[...traits, ...relations.map((name, i) => `${name}(${targets[i]})`)].join()} with ${n}`,
    isPair: relations.length > 0,
    on: (side) => [
      ...traits.map((name) => (value(name) ? side.traits[name](value(name)) : side.traits[name])),
      ...relations.map((name, i) => side.relations[name](side.entities[targets[i]], value(name))),
    ],
  };
}

/** One of an entity's targets. koota fires hooks for a pair that an entity lacks, so only held ones are used. */
function heldTarget(game: Game, who: number, name: RelationName): number | undefined {
  const { parvi } = game;
  return parvi.label(game.pick(parvi.entities[who].targetsFor(parvi.relations[name])));
}

export const spawn: Move = (game) => {
  const { title, on } = anyAdditions(game);
  game.both(`spawn ${title}`, (side) =>
    side.label(side.world.spawn(...side.anchors, side.Rows, ...on(side))),
  );
};

const add: Move = (game) => {
  const [who, { title, isPair, on }] = [game.anyone(), anyAdditions(game)];
  // parvi announces the pair that an exclusive relation loses before it adds anything.
  game.both(
    `${who} add ${title}`,
    (side) => side.entities[who].add(...on(side)),
    isPair ? 'in any order' : 'in order',
  );
};

const remove: Move = (game) => {
  const [who, names] = [game.anyone(), game.some(TRAITS, 3)];
  game.both(`${who} remove ${names.join()}`, (side) =>
    side.entities[who].remove(...names.map((name) => side.traits[name])),
  );
};

const removePair: Move = (game) => {
  const [who, name] = [game.anyone(), game.pick(RELATIONS)];
  const target = game.below(3) ? heldTarget(game, who, name) : undefined;
  game.both(
    `${who} remove ${name}(${target ?? '*'})`,
    (side) =>
      side.entities[who].remove(side.relations[name](target === undefined ? '*' : side.entities[target])),
    game.reordered.has(who) ? 'in any order' : 'in order',
  );
};

const set: Move = (game) => {
  const [who, name, n, form] = [game.anyone(), game.pick(DATA), game.below(4), game.below(4)];
  // koota writes to the store whether or not the entity has the trait, and runs the callback on stale values.
  if (form === 0 && !game.parvi.entities[who].has(game.parvi.traits[name])) return;
  game.both(`${who} set ${name} ${n}, form ${form}`, ({ entities, traits }) => {
    if (form === 0) entities[who].set(traits[name], (old: { n: number }) => ({ n: old.n + n }));
    else if (form === 1) entities[who].changed(traits[name]);
    else entities[who].set(traits[name], { n }, form === 2);
  });
};

const setPair: Move = (game) => {
  const [who, name, n] = [game.anyone(), game.pick(['Owes', 'Aims'] as const), game.below(9)];
  const target = heldTarget(game, who, name);
  if (target === undefined) return;
  game.both(`${who} set ${name}(${target}) ${n}`, ({ entities, relations }) =>
    entities[who].set(relations[name](entities[target]), { n }),
  );
};

const destroy: Move = (game) => {
  const { parvi } = game;
  const who = game.anyone();
  const before = parvi.entities.map((entity) =>
    RELATIONS.map((name) => entity.targetsFor(parvi.relations[name])),
  );
  game.both(`${who} destroy`, (side) => side.entities[who].destroy(), 'in any order');
  before.forEach((lists, label) => {
    if (lists.some((targets) => targets.filter((target) => !target.isAlive()).length > 1))
      game.reordered.add(label);
  });
};

const exclude: Move = (game) => {
  const who = game.anyone();
  game.both(`${who} toggle IsExcluded`, ({ entities, library: { IsExcluded } }) =>
    entities[who].has(IsExcluded) ? entities[who].remove(IsExcluded) : entities[who].add(IsExcluded),
  );
};

const worldTrait: Move = (game) => {
  const [name, n, form] = [game.pick(DATA), game.below(4), game.below(3)];
  game.both(`world ${name} ${n}, form ${form}`, ({ world, traits }) => {
    if (form === 0) world.add(traits[name]({ n }));
    else if (form === 1) world.set(traits[name], { n });
    else world.remove(traits[name]);
  });
};

const editList: Move = (game) => {
  const [who, other, form, index] = [game.anyone(), game.anyone(), game.below(7), game.below(3)];
  game.both(`${who} edit its list with ${other} at ${index}, form ${form}`, (side) => {
    const [list, item] = [side.entities[who].get(side.Rows)!, side.entities[other]];
    // koota lists an entity twice if it is added twice.
    if (list.includes(item)) return form < 4 ? list.moveTo(item, index) : void list.reverse();
    return [
      () => list.push(item),
      () => list.unshift(item),
      () => list.insert(item, index),
      () => side.labels(list.splice(index, 1, item)),
      () => side.label(list.pop()),
      () => side.label(list.shift()),
      () => void list.sort((a, b) => side.label(a)! - side.label(b)!),
    ][form]();
  });
};

/** The moves that change the world, each as often as it should be played. */
export const changes = [
  spawn,
  spawn,
  add,
  add,
  add,
  remove,
  remove,
  removePair,
  set,
  set,
  set,
  setPair,
  destroy,
  exclude,
  worldTrait,
  editList,
];
