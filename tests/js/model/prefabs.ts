import assert from 'node:assert/strict';
import type { Kind } from './kinds.js';
import type { Addition, Being, Part } from './reference.js';
import type { Scene } from './scene.js';

/** What a prefab was defined with. Its bases are among its ingredients. */
export interface Recipe {
  ingredients: Addition[];
  children: Kind[];
}

const prefabsIn = (additions: Addition[]) => additions.map(({ kind }) => kind).filter(({ recipe }) => recipe);

/** The prefabs and their ancestors, each once and after its bases. */
export function lineage(prefabs: Kind[]): Kind[] {
  const all = prefabs.flatMap((prefab) => [...lineage(prefabsIn(prefab.recipe!.ingredients)), prefab]);
  return [...new Set(all)];
}

/** The prefab of each entity that comes with an instance, itself included. */
export function family(prefab: Kind): Kind[] {
  return [prefab, ...lineage([prefab]).flatMap(({ recipe }) => recipe!.children.flatMap(family))];
}

/** Whether every target that the prefab's entities would get is alive in the scene. */
export function isUsable({ reference }: Scene, prefab: Kind): boolean {
  return lineage(family(prefab)).every(({ recipe }) =>
    recipe!.ingredients.every(({ target }) => !target || reference.living.get(target.id) === target),
  );
}

/** The additions of a call, with the defaults of its prefabs beneath them. */
function expand(additions: Addition[], anyPrefab: Kind): Addition[] {
  const prefabs = lineage(prefabsIn(additions));
  if (prefabs.length === 0) return additions;
  const isSame = (a: Addition, b: Addition) => a.kind === b.kind && a.target === b.target;
  // The first of two wins, except that naming a prefab takes nothing from its params.
  const own = additions.filter(
    (it, i) =>
      !additions.slice(0, i).some((other) => isSame(it, other) && (other.given || !it.kind.isPrefab)),
  );
  let result: Addition[] = [{ kind: anyPrefab }];
  for (const later of [...prefabs.flatMap(({ recipe }) => recipe!.ingredients), ...own]) {
    const { kind, given } = later;
    const earlier = result.find((it) => isSame(it, later));
    if (!earlier) result = [...result.filter((it) => !kind.isExclusive || it.kind !== kind), { ...later }];
    else if (given) earlier.given = kind.isWhole || kind.takesParams ? given : { ...earlier.given, ...given };
  }
  return result;
}

/** The living ids that the reference has not heard of. Finding them makes no handle. */
function unknownIds({ api, world, reference }: Scene): number[] {
  const ids: number[] = [];
  for (let id = 1; id < reference.extent || api.entityExists(world, id); id++) {
    if (!reference.living.has(id) && api.entityExists(world, id)) ids.push(id);
  }
  return ids;
}

/** Adds to the reference, and picks the children that are due out of the entities that the real call made. */
function furnish(scene: Scene, being: Being, additions: Addition[], unclaimed: Set<Being>): void {
  const { api, world, run, reference } = scene;
  const gained = lineage(prefabsIn(additions)).filter((prefab) => !being.parts.has(prefab));
  reference.add(being, expand(additions, run.anyPrefab));
  for (const prefab of gained.flatMap(({ recipe }) => recipe!.children)) {
    const child = [...unclaimed].find(
      ({ id }) =>
        api.getRelationTargets(world, id, api.ChildOf)[0] === being.id &&
        api.getRelationTargets(world, id, api.IsA).at(-1) === prefab.real,
    );
    assert.ok(child, `${being.label} did not get its child ${prefab.name}`);
    unclaimed.delete(child);
    furnish(scene, child, [{ kind: prefab }, { kind: run.childOf, target: being }], unclaimed);
  }
}

export function expectAdd(scene: Scene, beings: Being[], additions: Addition[]): void {
  const born = new Set(prefabsIn(additions).length > 0 ? scene.reference.spawn(unknownIds(scene)) : []);
  for (const being of beings) furnish(scene, being, additions, born);
  assert.equal(born.size, 0, 'the call made entities that no prefab asks for');
}

/** `ids` is missing if the call overran a fixed capacity, and so returned nothing. */
export function expectSpawn(scene: Scene, count: number, ids: number[] | undefined, additions: Addition[]) {
  const { api, world, reference } = scene;
  const all = ids && prefabsIn(additions).length === 0 ? ids : unknownIds(scene);
  const rootIds = ids ?? all.filter((id) => !all.includes(api.getRelationTargets(world, id, api.ChildOf)[0]));
  assert.equal(rootIds.length, count, 'the number of entities made');
  const born = new Set(reference.spawn(all));
  const roots = rootIds.map((id) => reference.living.get(id)!);
  for (const root of roots) assert.ok(born.delete(root), 'an id was given that is not new');
  for (const root of roots) furnish(scene, root, additions, born);
  assert.equal(born.size, 0, 'the call made entities that no prefab asks for');
}

/** What goes when a part is removed. A prefab takes its heirs along, and the bases that nothing else implies. */
export function goingWith({ run }: Scene, being: Being, part: Part): Part[] {
  if (!part.kind.isPrefab) return [part];
  const held = run.prefabs.filter((prefab) => being.parts.has(prefab));
  const heirs = held.filter((it) => part.kind === run.anyPrefab || lineage([it]).includes(part.kind));
  const staying = lineage(held.filter((it) => !lineage(heirs).includes(it)));
  const going = held.filter((it) => !staying.includes(it));
  return [...going, ...(staying.length === 0 ? [run.anyPrefab] : [])].map((kind) => being.part(kind)!);
}
