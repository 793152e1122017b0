import assert from 'node:assert/strict';
import { compareLedgers } from './components.js';
import { hasData, show, type Kind } from './kinds.js';
import { byId, labelOf, type Being } from './reference.js';
import type { Scene, Step } from './scene.js';
import { selected, showTerms } from './terms.js';

/** Makes one call on the real world and on the reference. */
export function perform(scene: Scene, step: Step, depth = 0): void {
  scene.run.trace.push(`${'  '.repeat(depth)}world ${scene.run.scenes.indexOf(scene)}: ${step.text}`);
  let result: unknown;
  let error: Error | undefined;
  try {
    result = step.act();
  } catch (thrown) {
    error = thrown as Error;
    if (!step.throws && !/exceeded fixed capacity/.test(error.message)) throw error;
  }
  step.expect?.(result);

  const { reference } = scene;
  const throws = reference.hasOverrun ? /exceeded fixed capacity/ : step.throws;
  reference.hasOverrun = false;
  assert.match(error?.message ?? 'no error', throws ?? /^no error$/);
  if (error) assert.match(error.message, /^parvi: /);
  for (const being of reference.unordered) adoptOrderOfTargets(scene, being);
  reference.unordered.clear();
}

function adoptOrderOfTargets(scene: Scene, being: Being): void {
  for (const [kind, parts] of being.parts) {
    if (parts.length < 2) continue;
    const order = scene.handleOf(being).targetsFor(kind.real).map(labelOf);
    parts.sort((a, b) => order.indexOf(a.target!.label) - order.indexOf(b.target!.label));
  }
}

/** As `perform`, and then checks the engine, the listeners and some entities. */
export function performAndCheck(scene: Scene, step: Step): void {
  perform(scene, step);
  assert.equal(scene.run.subject.validate(scene.world), '');
  for (const subscription of scene.subscriptions) subscription.afterStep(step);

  const { reference, random } = scene;
  const touched = new Set(reference.happenings.splice(0).map(({ being }) => being));
  // Reading through handles makes them, and a world that has made none yet takes other paths.
  for (const being of [...touched].slice(0, 8)) if (being.handle) compareEntity(scene, being);
  if (step.throws || random.oneIn(20)) compareWorld(scene);
}

export function compareWorld(scene: Scene): void {
  const living = [...scene.reference.living.values()].sort(byId);
  assert.deepEqual(
    scene.recognise(scene.world.entities),
    living.map((being) => being.label),
  );
  for (const being of [...living, scene.deadBeing() ?? living[0]]) compareEntity(scene, being);
  compareLedgers(scene, true);
}

function compareEntity(scene: Scene, being: Being): void {
  const entity = scene.handleOf(being);
  assert.equal(scene.world.has(entity), being.isAlive, `world.has(${being.label})`);
  for (const kind of scene.run.kindsInUse) {
    const [actual, expected] = [readReal(scene, being, kind), readReference(being, kind)];
    if (actual !== expected) assert.fail(`${being.label} has ${kind.name} [${actual}], not [${expected}]`);
  }
  if (!scene.random.oneIn(4)) return;
  const selector = scene.selector(being);
  const isHeld = being.isAlive && selected(scene.reference, being, selector).length > 0;
  assert.equal(entity.has(scene.real(selector)), isHeld, `${being.label}.has(${showTerms([selector])})`);
}

function readReference(being: Being, kind: Kind): string {
  const parts = being.isAlive ? being.partsOf(kind) : [];
  return parts.map(({ target, record }) => `${target?.label ?? ''}${show(record)}`).join();
}

function readReal({ api, world, run }: Scene, being: Being, kind: Kind): string {
  const [entity, id] = [being.handle!, being.id];
  if (run.values.includes(kind)) return api.hasComponent(world, entity, kind.real) ? show({}) : '';
  const read = (term: any) => {
    const record = entity.get(term);
    run.claim(being, record);
    return record;
  };
  if (kind.isRelation) {
    const targets = entity.targetsFor(kind.real);
    assert.ok(entity.targetFor(kind.real) === targets[0], 'targetFor gives the first of targetsFor');
    return targets.map((target) => labelOf(target) + show(read(kind.real(target)))).join();
  }
  const record = read(kind.real);
  if (!entity.has(kind.real)) return record === undefined ? '' : 'a record without the trait';
  if (!hasData(kind)) return show({});
  const store: any = api.getStore(world, kind.real);
  const row = kind.isWhole
    ? store[id]
    : Object.fromEntries(
        Object.entries(kind.fields).map(([name, field]) => [
          name,
          field.read ? field.read(store[name], id) : store[name][id],
        ]),
      );
  return show(row) === show(record) ? show(record) : `${show(record)} but ${show(row)} in its store`;
}
