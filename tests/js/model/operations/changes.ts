import { hasData, randomFields, show, written } from '../kinds.js';
import { expectAdd, expectSpawn, goingWith } from '../prefabs.js';
import type { Addition, Being } from '../reference.js';
import { showAdditions, showBeings, type Operation, type Scene, type Step } from '../scene.js';
import { selected, showTerms, type Selector } from '../terms.js';

/** A bulk call gives every entity the same object, and has no order among targets that replace each other. */
function bulkAdditions(scene: Scene, least: number): Addition[] {
  const additions = scene.additions(least, 3);
  return additions
    .filter(({ kind }, i) => !kind.isExclusive || additions.findIndex((other) => other.kind === kind) === i)
    .map((addition) => (addition.kind.isWhole ? { ...addition, given: undefined } : addition));
}

export function removeFrom(scene: Scene, being: Being, selectors: Selector[], reset = true): void {
  const { reference } = scene;
  for (const selector of selectors) {
    const parts = selected(reference, being, selector).flatMap((part) => goingWith(scene, being, part));
    for (const part of parts) reference.remove(being, part, { reset });
  }
}

export function spawn(scene: Scene): Step {
  const additions = scene.additions(0, 4);
  const args = scene.argumentsFor(additions);
  return {
    text: `spawn(${showAdditions(additions)})`,
    act: () => scene.world.spawn(...args),
    expect(entity) {
      expectSpawn(scene, 1, entity && [entity.id()], additions);
      if (entity) scene.recognise([entity]);
    },
  };
}

export function spawnMany(scene: Scene, count: number, additions = bulkAdditions(scene, 0)): Step {
  const args = scene.argumentsFor(additions);
  return {
    text: `spawnMany(${count}, ${showAdditions(additions)})`,
    act: () => scene.world.spawnMany(count, ...args),
    expect: (ids) => expectSpawn(scene, count, ids && [...ids], additions),
  };
}

export function add(scene: Scene): Step {
  const being = scene.being();
  const additions = scene.additions(1, 3);
  const args = scene.argumentsFor(additions);
  const subject = being.id === 0 ? scene.world : scene.handleOf(being);
  return {
    text: `${being.label}.add(${showAdditions(additions)})`,
    act: () => subject.add(...args),
    expect: () => expectAdd(scene, [being], additions),
  };
}

function addMany(scene: Scene): Step {
  const beings = scene.beings();
  const additions = bulkAdditions(scene, 1);
  const [list, args] = [scene.listOf(beings), scene.argumentsFor(additions)];
  return {
    text: `addMany(${showBeings(beings)}, ${showAdditions(additions)})`,
    act: () => scene.world.addMany(list, ...args),
    expect: () => expectAdd(scene, beings, additions),
    isGradual: additions.some(({ kind }) => kind.isExclusive || kind.isPrefab),
  };
}

export function remove(scene: Scene): Step {
  const being = scene.being();
  const selectors = scene.random.several(1, scene.random.pick([1, 3]), () => scene.selector(being));
  const args = selectors.map((selector) => scene.real(selector));
  const subject = being.id === 0 ? scene.world : scene.handleOf(being);
  return {
    text: `${being.label}.remove(${showTerms(selectors)})`,
    act: () => subject.remove(...args),
    expect: () => removeFrom(scene, being, selectors),
    isGradual:
      selectors.some(({ kind }) => kind.isPrefab) ||
      selectors.flatMap(({ kind }) => being.partsOf(kind)).length > 1,
  };
}

function removeMany(scene: Scene): Step {
  const beings = scene.beings();
  const selectors = scene.random.several(1, 2, () => scene.selector(beings[0]));
  const [list, args] = [scene.listOf(beings), selectors.map((selector) => scene.real(selector))];
  return {
    text: `removeMany(${showBeings(beings)}, ${showTerms(selectors)})`,
    act: () => scene.world.removeMany(list, ...args),
    expect: () => beings.forEach((being) => removeFrom(scene, being, selectors)),
    isGradual: true,
  };
}

export function destroy(scene: Scene): Step {
  const being = scene.being();
  const entity = scene.handleOf(being);
  return {
    text: `${being.label}.destroy()`,
    act: () => entity.destroy(),
    expect: () => scene.reference.destroy([being]),
    dying: being,
    isGradual: true,
  };
}

export function destroyMany(scene: Scene, beings: Being[], list = scene.listOf(beings)): Step {
  return {
    text: `destroyMany(${showBeings(beings)})`,
    act: () => scene.world.destroyMany(list),
    expect: () => scene.reference.destroy(beings),
    isGradual: true,
  };
}

function set(scene: Scene): Step | undefined {
  const { random, reference } = scene;
  const being = scene.being();
  const selector = scene.concrete(being);
  if (!hasData(selector.kind)) return undefined;
  const given = randomFields(random, selector.kind);
  const [entity, term, isSilent] = [scene.handleOf(being), scene.real(selector), random.oneIn(5)];
  const value = random.pick([{ ...given }, (previous: object) => ({ ...previous, ...given })]);
  return {
    text: `${being.label}.set(${showTerms([selector])}, ${show(given)}, ${!isSilent})`,
    act: () => entity.set(term, value, !isSilent),
    expect() {
      for (const part of selected(reference, being, selector)) {
        part.record = written(part.kind, given, part.record);
        if (!isSilent) reference.flagChanged(being, part);
      }
    },
  };
}

function changed(scene: Scene): Step {
  const { reference } = scene;
  const being = scene.being();
  const selector = scene.random.oneIn(4) ? undefined : scene.selector(being);
  const [entity, term] = [scene.handleOf(being), selector && scene.real(selector)];
  const parts = selector
    ? selected(reference, being, selector)
    : [...being.parts.values()].flat().filter((part) => hasData(part.kind));
  return {
    text: `${being.label}.changed(${selector ? showTerms([selector]) : ''})`,
    act: () => entity.changed(term),
    expect: () => parts.forEach((part) => reference.flagChanged(being, part)),
    isGradual: parts.length > 1,
  };
}

/** The calls that change entities. */
export const changes: Operation[] = [
  { weight: 24, plan: spawn },
  { weight: 4, plan: (scene) => spawnMany(scene, scene.random.below(6)) },
  { weight: 36, plan: add },
  { weight: 6, plan: addMany },
  { weight: 22, plan: remove },
  { weight: 4, plan: removeMany },
  { weight: 14, plan: destroy },
  { weight: 2, plan: (scene) => destroyMany(scene, scene.beings()) },
  { weight: 16, plan: set },
  { weight: 6, plan: changed },
];
