import { addComponent, addComponents, addEntity, createRelation, createWorld, observe, onAdd } from 'bitecs';
import { getRelationTargets, onRemove, onSet, query, removeEntity, setComponent } from 'bitecs';
import { DT, ENTITIES, VELOCITY } from './scenario.mjs';

/** @type {import('./scenario.mjs').MakeScene} */
export default function scene(write, usesRelation) {
  const world = createWorld();
  const column = (width = 1) => new Float32Array((ENTITIES + 1) * width);
  const [Local, Velocity] = [0, 1].map(() => ({ x: column(), y: column() }));
  const [position, Health, Parent] = [column(2), column(), new Uint32Array(ENTITIES + 1)];
  const ChildOf = createRelation({ exclusive: true, autoRemoveSubject: true });

  /** @type {Record<'added' | 'removed' | 'changed', number[]>} */
  const events = { added: [], removed: [], changed: [] };
  observe(world, onAdd(Local), (id) => events.added.push(id));
  observe(world, onRemove(Local), (id) => events.removed.push(id));
  observe(world, onSet(Health), (id, value) => {
    Health[id] = value;
    events.changed.push(id);
  });

  /** @param {...unknown} components */
  function spawn(...components) {
    const id = addEntity(world);
    addComponents(world, id, Local, Velocity, position);
    for (const component of components) addComponent(world, id, component);
    Local.x[id] = Local.y[id] = 0;
    Velocity.x[id] = VELOCITY.x;
    Velocity.y[id] = VELOCITY.y;
    return id;
  }

  return {
    spawnParent: () => spawn(Health),
    spawnChild(parent) {
      const id = usesRelation ? spawn(Parent, ChildOf(parent)) : spawn(Parent);
      Parent[id] = parent;
      return id;
    },
    destroy(ids) {
      for (const id of ids) removeEntity(world, id);
    },
    setHealth: (parent, value) => setComponent(world, parent, Health, value),
    move() {
      const ids = query(world, [Local, Velocity]);
      const [{ x, y }, { x: dx, y: dy }] = [Local, Velocity];
      for (let i = 0; i < ids.length; i++) {
        x[ids[i]] += dx[ids[i]] * DT;
        y[ids[i]] += dy[ids[i]] * DT;
      }
    },
    place() {
      const { x, y } = Local;
      for (const id of query(world, [position, Health])) {
        position[id * 2] = x[id];
        position[id * 2 + 1] = y[id];
      }
      const ids = query(world, [position, Parent]);
      for (let i = 0; i < ids.length; i++) {
        const id = ids[i];
        const parent = usesRelation ? getRelationTargets(world, id, ChildOf)[0] : Parent[id];
        position[id * 2] = position[parent * 2] + x[id];
        position[id * 2 + 1] = position[parent * 2 + 1] + y[id];
      }
    },
    removed: () => events.removed.splice(0).length,
    added: () => events.added.splice(0).length,
    changed: () => events.changed.splice(0).length,
    upload: () => write(position, 0),
  };
}
