import { createQuery, createWorld, getStore, trait, type Entity, type Trait } from 'koota';
import type { Game } from '../scenario.js';
import { playOn } from './game.js';
import { capacityFor, COMPONENTS, SCHEMAS, type Columns } from './storage.js';

export function createGame(count: number): Game {
  const world = createWorld();
  const traits = Object.fromEntries(Object.entries(SCHEMAS).map(([name, schema]) => [name, trait(schema)]));
  const [teams, models] = [[trait(), trait()], COMPONENTS.map(() => trait())];
  const components = COMPONENTS.map((names, model) => [models[model], ...names.map((name) => traits[name])]);
  // A world has a store for a trait from its first use.
  world.spawn(...Object.values(traits)).destroy();
  const columns = Object.fromEntries(
    Object.entries(traits).map(([name, it]) => [name, getStore(world, it)]),
  ) as unknown as Columns;
  // A store that is first written far beyond its end would become a dictionary.
  for (const store of Object.values(columns)) {
    for (const column of Object.values(store)) for (let id = 0; id < capacityFor(count); id++) column[id] = 0;
  }

  const entities: Entity[] = [];
  const listerOf = (tag: Trait) => {
    const [matches, ids] = [createQuery(tag), new Int32Array(capacityFor(count))];
    // Listing the ids costs a fifth of the frame, so a list is kept until an entity gains or loses the tag.
    let last: Int32Array | undefined;
    world.onAdd(tag, () => (last = undefined));
    world.onRemove(tag, () => (last = undefined));
    return () => {
      if (last) return last;
      const found = world.query(matches);
      for (let i = 0; i < found.length; i++) ids[i] = found[i].id();
      return (last = ids.subarray(0, found.length));
    };
  };
  const [armyListers, modelListers] = [teams.map(listerOf), models.map(listerOf)];
  return playOn(count, {
    columns,
    spawn(model, team) {
      const entity = world.spawn(...components[model]);
      if (COMPONENTS[model][0] === 'Unit') entity.add(teams[team]);
      entities[entity.id()] = entity;
      return entity.id();
    },
    destroy: (id) => entities[id].destroy(),
    army: (team) => armyListers[team](),
    model: (model) => modelListers[model](),
  });
}
