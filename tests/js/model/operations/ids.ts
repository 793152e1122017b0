import assert from 'node:assert/strict';
import { expectAdd, expectSpawn } from '../prefabs.js';
import type { Kind } from '../kinds.js';
import type { Being } from '../reference.js';
import { showAdditions, type Operation, type Scene, type Step } from '../scene.js';
import { holds, peek, showTerms, trackingIn, type Selector, type Term } from '../terms.js';
import { removeFrom } from './changes.js';
import { someQuery } from './queries.js';

function addEntity(scene: Scene): Step {
  const additions = scene.additions(0, 4, () => scene.anyKind());
  const args = scene.argumentsFor(additions);
  return {
    text: `addEntity(${showAdditions(additions)})`,
    act: () => scene.api.addEntity(scene.world, ...args),
    expect: (id) => expectSpawn(scene, 1, id && [id], additions),
  };
}

function addComponents(scene: Scene): Step {
  const { api, world } = scene;
  const being = scene.being();
  const additions = scene.additions(1, scene.random.pick([1, 3]), () => scene.anyKind());
  const [eid, args] = [scene.nameOf(being), scene.argumentsFor(additions)];
  const single = args.length === 1 && args[0].length === 2 && Array.isArray(args[0]) ? args[0] : undefined;
  return {
    text: `addComponents(${being.label}, ${showAdditions(additions)})`,
    act: () =>
      single ? api.addComponent(world, eid, single[0], single[1]) : api.addComponents(world, eid, ...args),
    expect: () => expectAdd(scene, [being], additions),
  };
}

function anySelector(scene: Scene, holder?: Being): Selector {
  const { random, run } = scene;
  return random.oneIn(5) ? { op: 'has', kind: random.pick(run.values) } : scene.selector(holder);
}

function removeComponents(scene: Scene): Step {
  const { api, world, random } = scene;
  const being = scene.being();
  const selectors = random.several(1, random.pick([1, 3]), () => anySelector(scene, being));
  const [eid, args] = [scene.nameOf(being), selectors.map((selector) => scene.real(selector))];
  const reset = args.length > 1 || random.oneIn(2);
  return {
    text: `removeComponents(${being.label}, ${showTerms(selectors)}) with reset ${reset}`,
    act: () =>
      reset ? api.removeComponents(world, eid, ...args) : api.removeComponent(world, eid, args[0], false),
    expect: () => removeFrom(scene, being, selectors, reset),
    isGradual: true,
  };
}

export function removeEntity(scene: Scene): Step {
  const { api, world, random, reference } = scene;
  const gone = random.oneIn(6) ? scene.deadBeing() : undefined;
  const being = gone ?? scene.being();
  // To these functions, id 0 is no entity.
  const isIgnored = gone !== undefined || being.id === 0;
  const eid = gone && !reference.living.has(gone.id) ? gone.id : scene.nameOf(being);
  return {
    text: `removeEntity(${being.label})`,
    act: () => api.removeEntity(world, eid),
    expect: () => reference.destroy(isIgnored ? [] : [being], true),
    dying: isIgnored ? undefined : being,
    isGradual: true,
  };
}

function flush({ api, world, reference }: Scene): Step {
  return {
    text: 'flushRemovedEntities()',
    act: () => api.flushRemovedEntities(world),
    expect: () => reference.flush(),
  };
}

/** The reads, by an id that may be living, held back or free. */
function inspect(scene: Scene): Step {
  const { api, world, random, reference, run } = scene;
  const id = random.oneIn(4) ? random.below(reference.extent + 2) : scene.being().id;
  const being = reference.living.get(id);
  const term = random.oneIn(3) ? scene.wildcard() : anySelector(scene, being);
  const [real, relation] = [scene.real(term), scene.relation()];
  return {
    text: `inspect(${id}, ${showTerms([term])}, ${relation.name})`,
    act: () => ({
      exists: api.entityExists(world, id),
      has: api.hasComponent(world, id, real),
      targets: api.getRelationTargets(world, id, relation.real),
      prefabs: api
        .getRelationTargets(world, id, api.IsA)
        .map((prefab) => run.prefabs.find((it) => it.real === prefab)!.name)
        .sort(),
    }),
    expect: (result) =>
      assert.deepEqual(result, {
        exists: being !== undefined && id !== 0,
        has: being !== undefined && holds(reference, being, term),
        targets: being?.partsOf(relation).map(({ target }) => target!.id) ?? [],
        prefabs: run.prefabs.filter((it) => being?.parts.has(it)).map(({ name }) => name),
      }),
  };
}

/** The length of each entity's longest path along a relation, which is infinite if it meets a cycle. */
function depthsIn(relation: Kind): (being: Being) => number {
  const known = new Map<Being, number>();
  return function depthOf(being): number {
    if (!known.has(being)) {
      known.set(being, Infinity);
      known.set(being, Math.max(0, ...being.partsOf(relation).map(({ target }) => 1 + depthOf(target!))));
    }
    return known.get(being)!;
  };
}

/** `query` with what only it takes: plain values, wildcards, and perhaps an order. */
function query(scene: Scene): Step | undefined {
  const { api, world, random, reference, run } = scene;
  const special = (): Term => {
    const term: Term = random.oneIn(3) ? { op: 'has', kind: random.pick(run.values) } : scene.wildcard();
    if (random.oneIn(2)) return term;
    return { op: random.pick(['Not', 'Or'] as const), terms: [term, ...random.several(0, 1, special)] };
  };
  const terms = [...someQuery(scene).slice(0, random.below(2)), ...random.several(0, 1, special)];
  if (trackingIn(terms).length > 0) return undefined;
  const real = terms.map((term) => scene.real(term));
  const relation = random.oneIn(4) ? undefined : scene.relation();
  const depthOf = relation ? depthsIn(relation) : () => 0;
  if (relation) real.splice(random.below(real.length + 1), 0, api.Hierarchy(relation.real));

  const found = peek(reference, terms);
  const isCyclic = (beings: Being[]) => beings.some((being) => depthOf(being) === Infinity);
  // Nothing is promised for a cycle that no match leads to.
  if (!isCyclic(found) && isCyclic([...reference.living.values()])) return undefined;
  const ids = found.toSorted((a, b) => depthOf(a) - depthOf(b)).map(({ id }) => id);
  return {
    text: `query(${showTerms(terms)})${relation ? ` by Hierarchy(${relation.name})` : ''}`,
    act: () => api.query(world, real),
    throws: isCyclic(found) ? /cycle/ : undefined,
    expect: (result) => result && assert.deepEqual([...result], ids),
  };
}

/** The functions that speak in ids, and take any value as a component. */
export const idCalls: Operation[] = [
  { weight: 12, plan: addEntity },
  { weight: 16, plan: addComponents },
  { weight: 12, plan: removeComponents },
  { weight: 10, plan: removeEntity },
  { weight: 3, plan: flush },
  { weight: 8, plan: inspect },
  { weight: 12, plan: query },
];
