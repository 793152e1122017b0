import { query } from 'parvi';
import { loops, parviWorld } from './parvi.mjs';

/** @type {import('./workloads.mjs').MakeScene} */
export default function scene(names) {
  const { world, traits, access, withA, withB } = parviWorld(names);
  const { B } = traits;
  return {
    ...access,
    workloads: {
      ...loops({ world, traits }),
      entity_cycle: () => () => {
        world.spawnMany(query(world, withA).length, B);
        const ids = query(world, withB);
        world.destroyMany(ids);
        return ids.length;
      },
      add_remove: () => () => {
        world.addMany(query(world, withA), B);
        const ids = query(world, withB);
        world.removeMany(ids, B);
        return ids.length;
      },
    },
  };
}
