import assert from 'node:assert/strict';
import { showAdditions, type Operation, type Scene, type Step } from '../scene.js';

// None of these has an `expect` that touches the reference, so the real world must not change either.

function refused(scene: Scene, what: string, throws: RegExp, calls: Record<string, () => unknown>): Step {
  const [name, act] = scene.random.pick(Object.entries(calls));
  return { text: `${name} with ${what}`, act, throws };
}

/** One bad argument after good ones. */
function addingCalls(scene: Scene, bad: any): Record<string, () => unknown> {
  const { world } = scene;
  const additions = scene.additions(0, 2);
  const args = [...scene.argumentsFor(additions), bad];
  const [entity, list] = [scene.handleOf(scene.being()), scene.listOf(scene.beings())];
  const good = showAdditions(additions);
  return {
    [`spawn(${good})`]: () => world.spawn(...args),
    [`spawnMany(3, ${good})`]: () => world.spawnMany(3, ...args),
    [`add(${good})`]: () => entity.add(...args),
    [`addMany(${good})`]: () => world.addMany(list, ...args),
  };
}

/** One bad entity after good ones. */
function listingCalls(scene: Scene, bad: any): Record<string, () => unknown> {
  const { world } = scene;
  const list = [...scene.listOf(scene.beings()), bad];
  const [args, term] = [scene.argumentsFor(scene.additions(1, 2)), scene.real(scene.selector())];
  const relation = scene.relation();
  return {
    addMany: () => world.addMany(list, ...args),
    removeMany: () => world.removeMany(list, term),
    destroyMany: () => world.destroyMany(list),
    ...addingCalls(scene, relation.real(bad)),
  };
}

function notATrait(scene: Scene): Step {
  const { world, random } = scene;
  const bad: any = random.pick([undefined, null, 3, 'Position', {}, () => {}, []]);
  const [entity, good] = [scene.handleOf(scene.being()), scene.real(scene.selector())];
  return refused(scene, 'something that is not a trait', /not a trait/, {
    ...addingCalls(scene, bad),
    remove: () => entity.remove(good, bad),
    removeMany: () => world.removeMany([entity], good, bad),
    set: () => entity.set(bad, {}),
    query: () => world.query(good, bad),
    onAdd: () => world.onAdd(bad, () => {}),
  });
}

function badValue(scene: Scene): Step | undefined {
  const kind = scene.run.kinds.find(({ name }) => name.startsWith('Buffer'));
  if (!kind) return undefined;
  const being = scene.being();
  const entity = scene.handleOf(being);
  const value = { x: 42, y: 'text' };
  return refused(scene, `text in ${kind.name}`, /cannot hold/, {
    ...addingCalls(scene, kind.real(value)),
    ...(being.parts.has(kind) && { set: () => entity.set(kind.real, value) }),
  });
}

function foreignEntity(scene: Scene): Step | undefined {
  const other = scene.run.scenes.find((candidate) => candidate !== scene);
  if (!other) return undefined;
  const stranger = other.handleOf(other.being());
  assert.equal(scene.world.has(stranger), false);
  return refused(scene, "another world's entity", /another world/, listingCalls(scene, stranger));
}

function deadEntity(scene: Scene): Step | undefined {
  const being = scene.deadBeing();
  if (!being) return undefined;
  const entity = being.handle!;
  const [args, term] = [scene.argumentsFor(scene.additions(1, 2)), scene.real(scene.concrete())];
  return refused(scene, `the dead ${being.label}`, /does not exist/, {
    ...listingCalls(scene, entity),
    'its add': () => entity.add(...args),
    'its remove': () => entity.remove(term),
    'its set': () => entity.set(term, {}),
    'its changed': () => entity.changed(),
    'its destroy': () => entity.destroy(),
  });
}

function unusedId(scene: Scene): Step | undefined {
  const id = scene.random.pick([1, 7, 130, 20_000, 2 ** 31]);
  if (scene.reference.living.has(id)) return undefined;
  return refused(scene, `the unused id ${id}`, /does not exist/, listingCalls(scene, id));
}

/** Calls that must be refused. */
export const mistakes: Operation[] = [notATrait, badValue, foreignEntity, deadEntity, unusedId].map(
  (plan) => ({ weight: 2, plan }),
);
