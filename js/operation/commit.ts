import { INSTANCE } from '../prefab/is-a.js';
import type { Addition } from '../state/addition.js';
import { withNotice, type Notice } from '../state/signals.js';
import type { WorldState } from '../state/world-state.js';
import { childOfStore } from './additions.js';

// The last stage of an add. Everything has been checked, made and reserved, so nothing here can fail or run a
// user's code. Each function appends the notices of what it did to those that it was given.

type Notices = Notice[] | undefined;

/** Notes that the engine has given `id` to a new entity. */
export function commitSpawn(world: WorldState, id: number, earlier: Notices): Notices {
  if (!world.isLifecycleHooked) return earlier;
  return withNotice(earlier, world.lifecycle.post(id, world.handleOf(id), undefined, true));
}

/** Gives an entity its components and their values. */
export function commit(
  world: WorldState,
  id: number,
  additions: readonly Addition[],
  earlier: Notices,
): Notices {
  const engine = world.engine!;
  let notices = earlier;
  for (let i = 0; i < additions.length; i++) {
    const addition = additions[i];
    const { store, target } = addition;
    // The first of the tags. Every descendant comes ahead of them, so that each prefab's hook finds them all.
    if (store.definition === INSTANCE) {
      for (let tag = i + 1; tag < additions.length; tag++)
        notices = spawnDescendants(world, id, additions[tag], notices);
    }
    let row = id;
    if (target !== undefined) row = store.rowOfSlot(id, engine.addPair(store.index, id, target.entityId));
    else if (!engine.add(store.index, id)) row = -1;
    if (row >= 0) notices = fill(world, id, row, addition, notices);
  }
  return notices;
}

/** Does the wrapper's part for a component that the engine has just added. */
export function fill(
  world: WorldState,
  id: number,
  row: number,
  addition: Addition,
  earlier: Notices,
): Notices {
  const { store, value, target } = addition;
  const { makeFor } = store.definition;
  if (store.hasData) store.initialise(row, makeFor === undefined ? value : makeFor(world.handleOf(id)));
  if (!store.isHooked) return earlier;
  return withNotice(earlier, store.signals.post(row, world.handleOf(id), target, true, value));
}

/** Spawns the entities that come with a prefab's tag, unless the root has that tag already. */
export function spawnDescendants(world: WorldState, root: number, tag: Addition, earlier: Notices): Notices {
  const { descendants } = tag;
  if (descendants === undefined || tag.store.has(root)) return earlier;
  const engine = world.engine!;
  const childOf = childOfStore(world);
  const ids = new Array<number>(descendants.length);
  let notices = earlier;
  for (let i = 0; i < descendants.length; i++) {
    const { parent, components } = descendants[i];
    const id = (ids[i] = engine.reserveEntities(1));
    engine.spawn();
    world.forgetHandle(id);
    notices = commit(world, id, components, commitSpawn(world, id, notices));
    const parentId = parent < 0 ? root : ids[parent];
    engine.addPair(childOf.index, id, parentId);
    if (childOf.isHooked) {
      notices = withNotice(
        notices,
        childOf.signals.post(id, world.handleOf(id), world.handleOf(parentId), true),
      );
    }
  }
  // From the leaves up, so that a prefab's hook finds all that is below it set up.
  for (let i = descendants.length - 1; i >= 0; i--)
    notices = commit(world, ids[i], descendants[i].tags, notices);
  return notices;
}
