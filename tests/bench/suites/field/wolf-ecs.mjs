// Loops over a query's archetypes by hand, with nothing deferred: the faster ways in wolf-ecs's README.
import { ECS, types } from 'wolf-ecs';
import { columnIterations } from './loops.mjs';
import { byName } from './workloads.mjs';

/** @type {import('./workloads.mjs').MakeScene} */
export default function scene(names, capacity) {
  const ecs = new ECS(capacity);
  const components = byName(names, () => /** @type {Int32Array & any} */ (ecs.defineComponent(types.i32)));
  const { A, B } = components;
  return {
    spawn(kind) {
      const id = ecs.createEntity();
      for (const name of kind) ecs.addComponent(id, components[name]);
      return id;
    },
    get: (id, name) => components[name][id],
    set: (id, name, value) => void (components[name][id] = value),
    count: (name) => ecs.createQuery(components[name]).a.reduce((sum, { e }) => sum + e.length, 0),
    workloads: {
      ...columnIterations(
        (name) => components[name],
        (kind, loop) => {
          const { a: archetypes } = ecs.createQuery(...kind.map((name) => components[name]));
          return () => {
            for (let i = 0; i < archetypes.length; i++) loop(archetypes[i].e);
          };
        },
      ),
      entity_cycle() {
        const [withA, withB] = [ecs.createQuery(A).a, ecs.createQuery(B).a];
        return () => {
          for (const { e: ids } of withA) {
            for (let i = ids.length; i > 0; i--) ecs.addComponent(ecs.createEntity(), B);
          }
          let found = 0;
          for (const { e: ids } of withB) {
            found += ids.length;
            for (let i = ids.length - 1; i >= 0; i--) ecs.destroyEntity(ids[i]);
          }
          return found;
        };
      },
      add_remove() {
        const [withA, withB] = [ecs.createQuery(A).a, ecs.createQuery(B).a];
        return () => {
          // Backwards, so that the archetype that entities move to is still empty when its turn comes.
          for (let at = withA.length - 1; at >= 0; at--) {
            const ids = withA[at].e;
            for (let i = ids.length - 1; i >= 0; i--) ecs.addComponent(ids[i], B);
          }
          let found = 0;
          for (const { e: ids } of withB) {
            found += ids.length;
            for (let i = ids.length - 1; i >= 0; i--) ecs.removeComponent(ids[i], B);
          }
          return found;
        };
      },
    },
  };
}
