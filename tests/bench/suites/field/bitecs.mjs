// Components of TypedArrays, as bitECS's introduction advises.
import { addComponent, addEntity, createWorld, query, removeComponent, removeEntity } from 'bitecs';
import { columnIterations } from './loops.mjs';
import { byName } from './workloads.mjs';

/** @type {import('./workloads.mjs').MakeScene} */
export default function scene(names, capacity) {
  const world = createWorld();
  const components = byName(names, () => ({ value: new Int32Array(capacity) }));
  const { A, B } = components;
  return {
    spawn(kind) {
      const id = addEntity(world);
      for (const name of kind) addComponent(world, id, components[name]);
      return id;
    },
    get: (id, name) => components[name].value[id],
    set: (id, name, value) => void (components[name].value[id] = value),
    count: (name) => query(world, [components[name]]).length,
    workloads: {
      ...columnIterations(
        (name) => components[name].value,
        (kind, loop) => {
          const terms = kind.map((name) => components[name]);
          return () => loop(query(world, terms));
        },
      ),
      entity_cycle: () => () => {
        for (let i = query(world, [A]).length; i > 0; i--) addComponent(world, addEntity(world), B);
        const ids = query(world, [B]);
        const { length } = ids;
        for (let i = 0; i < length; i++) removeEntity(world, ids[i]);
        return length;
      },
      add_remove: () => () => {
        const all = query(world, [A]);
        for (let i = 0; i < all.length; i++) addComponent(world, all[i], B);
        const ids = query(world, [B]);
        const { length } = ids;
        for (let i = 0; i < length; i++) removeComponent(world, ids[i], B);
        return length;
      },
    },
  };
}
