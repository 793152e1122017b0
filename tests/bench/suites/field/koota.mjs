// `useStores` on created queries, which koota's README gives for performance-critical work.
import { createQuery, createWorld, trait } from 'koota';
import { iterations } from './loops.mjs';
import { byName } from './workloads.mjs';

/** @typedef {{ value: number[] }} Store */
/** @typedef {readonly import('koota').Entity[]} Entities */

/** @type {(stores: [Store], entities: Entities) => void} */
function double([{ value }], entities) {
  for (let i = 0, count = entities.length; i < count; i++) value[entities[i].id()] *= 2;
}

/** @type {(stores: [Store, Store], entities: Entities) => void} */
function swap([{ value: a }, { value: b }], entities) {
  for (let i = 0, count = entities.length; i < count; i++) {
    const id = entities[i].id();
    const value = a[id];
    a[id] = b[id];
    b[id] = value;
  }
}

/** @type {import('./workloads.mjs').MakeScene} */
export default function scene(names) {
  const world = createWorld();
  const traits = byName(names, () => trait({ value: 0 }));
  const { A, B } = traits;
  const [withA, withB] = [createQuery(A), createQuery(B)];
  return {
    spawn: (kind) => world.spawn(...kind.map((name) => traits[name])),
    get: (entity, name) => entity.get(traits[name]).value,
    set: (entity, name, value) => entity.set(traits[name], { value }),
    count: (name) => world.query(traits[name]).length,
    workloads: {
      ...iterations(
        (name) => {
          const holders = createQuery(traits[name]);
          return () => world.query(holders).useStores(double);
        },
        (a, b) => {
          const holders = createQuery(traits[a], traits[b]);
          return () => world.query(holders).useStores(swap);
        },
      ),
      entity_cycle: () => () => {
        for (let i = world.query(withA).length; i > 0; i--) world.spawn(B);
        const found = world.query(withB);
        for (let i = 0; i < found.length; i++) found[i].destroy();
        return found.length;
      },
      add_remove: () => () => {
        const all = world.query(withA);
        for (let i = 0; i < all.length; i++) all[i].add(B);
        const found = world.query(withB);
        for (let i = 0; i < found.length; i++) found[i].remove(B);
        return found.length;
      },
    },
  };
}
