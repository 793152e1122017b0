import { addComponent, addComponents, addEntity, createWorld, query, removeEntity } from 'bitecs';
import type { Game } from '../scenario.js';
import { playOn } from './game.js';
import { capacityFor, COMPONENTS, SCHEMAS, type Columns } from './storage.js';

const BYTES = ['team', 'kind', 'state'];
const INTEGERS = ['serial', 'turret', 'enemy', 'enemySerial', 'hull'];

export function createGame(count: number): Game {
  const world = createWorld();
  const columnFor = (field: string) =>
    new (BYTES.includes(field) ? Uint8Array : INTEGERS.includes(field) ? Int32Array : Float32Array)(
      capacityFor(count),
    );
  const columns = Object.fromEntries(
    Object.entries(SCHEMAS).map(([name, schema]) => [
      name,
      Object.fromEntries(Object.keys(schema).map((field) => [field, columnFor(field)])),
    ]),
  ) as unknown as Columns;
  const [teams, models] = [[{}, {}], COMPONENTS.map(() => ({}))];
  const components = COMPONENTS.map((names, model) => [models[model], ...names.map((name) => columns[name])]);
  return playOn(count, {
    columns,
    spawn(model, team) {
      const id = addEntity(world);
      addComponents(world, id, components[model]);
      if (COMPONENTS[model][0] === 'Unit') addComponent(world, id, teams[team]);
      return id;
    },
    destroy: (id) => removeEntity(world, id),
    army: (team) => query(world, [teams[team]]),
    model: (model) => query(world, [models[model]]),
  });
}
