import { createAdded, createChanged, createQuery, createRemoved, createWorld, relation, trait } from 'koota';
import { DT, ENTITIES, VELOCITY } from './scenario.mjs';

/** @type {import('./scenario.mjs').MakeScene} */
export default function scene(write) {
  const [Added, Removed, Changed] = [createAdded(), createRemoved(), createChanged()];
  const world = createWorld();
  const [Local, Velocity, Global] = [trait({ x: 0, y: 0 }), trait(VELOCITY), trait({ x: 0, y: 0 })];
  const Health = trait({ value: 0 });
  const ChildOf = relation({ exclusive: true, autoDestroy: 'orphan' });
  const packed = new Float32Array(ENTITIES * 2);

  const [moving, placed] = [createQuery(Local, Velocity), createQuery(Local, Global)];
  const [roots, children] = [createQuery(Local, Global, Health), createQuery(Local, Global, ChildOf('*'))];
  const added = createQuery(Added(Local));
  const removed = createQuery(Removed(Local));
  // Without the plain term, koota reports each new entity as changed.
  const changed = createQuery(Health, Changed(Health));
  world.query(removed);

  return {
    spawnParent: () => world.spawn(Local, Velocity, Global, Health),
    spawnChild: (parent) => world.spawn(Local, Velocity, Global, ChildOf(parent)),
    destroy(entities) {
      for (const entity of entities) entity.destroy();
    },
    setHealth: (parent, value) => parent.set(Health, { value }),
    move() {
      world.query(moving).useStores(([{ x, y }, { x: dx, y: dy }], entities) => {
        for (let i = 0; i < entities.length; i++) {
          const id = entities[i].id();
          x[id] += dx[id] * DT;
          y[id] += dy[id] * DT;
        }
      });
    },
    place() {
      world.query(roots).useStores(([local, { x, y }], entities) => {
        for (let i = 0; i < entities.length; i++) {
          const id = entities[i].id();
          x[id] = local.x[id];
          y[id] = local.y[id];
        }
      });
      world.query(children).useStores(([local, { x, y }], entities) => {
        for (let i = 0; i < entities.length; i++) {
          const id = entities[i].id();
          const parent = /** @type {import('koota').Entity} */ (entities[i].targetFor(ChildOf)).id();
          x[id] = x[parent] + local.x[id];
          y[id] = y[parent] + local.y[id];
        }
      });
    },
    removed: () => world.query(removed).length,
    added: () => world.query(added).length,
    changed: () => world.query(changed).length,
    upload() {
      world.query(placed).useStores(([, { x, y }], entities) => {
        for (let i = 0; i < entities.length; i++) {
          const id = entities[i].id();
          packed[i * 2] = x[id];
          packed[i * 2 + 1] = y[id];
        }
      });
      write(packed, 0);
    },
  };
}
