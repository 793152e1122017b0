import { copierOf } from '../define/deep-copy.js';
import { checkHasPrefab, INSTANCE } from '../define/is-a.js';
import { joinParams } from '../define/params.js';
import { lineageOf, PrefabNode, prefabOf } from '../define/prefab-node.js';
import { givenFields } from '../define/values.js';
import { Addition, type Descendant } from '../state/addition.js';
import { WorldResource } from '../state/resource.js';
import type { Store } from '../state/store.js';
import type { WorldState } from '../state/world-state.js';
import { cleanupsOf } from '../types/entity-ref.js';
import { $alive } from '../types/symbols.js';
import { failure } from '../util/errors.js';
import { toAddition } from './additions.js';

const MAX_DESCENDANTS = 1_000_000;

/** The additions that prefabs come to, by the indices of those that were named together. */
const expansions = new WorldResource(() => {
  const byKey = new Map<number | string, readonly Addition[]>();
  return { version: PrefabNode.version, byKey, clear: () => byKey.clear() };
});

/** Replaces the prefabs among some additions by their contents, and lets the other additions override those. */
export function expandPrefabs(world: WorldState, additions: readonly Addition[], caller: string): Addition[] {
  const prefabs: PrefabNode[] = [];
  for (const { store } of additions) {
    checkHasPrefab(store.definition, caller);
    const prefab = prefabOf(store.definition);
    if (prefab !== undefined) prefabs.push(prefab);
  }
  const cache = expansions.of(world);
  if (cache.version !== PrefabNode.version) cache.clear();
  cache.version = PrefabNode.version;
  const key =
    prefabs.length === 1
      ? prefabs[0].definition.index
      : prefabs.map(({ definition }) => definition.index).join();
  let expanded = cache.byKey.get(key);
  if (expanded === undefined) {
    expanded = withDescendants(world, contentsOf(world, prefabs));
    // A factory among them may have destroyed a target, which the next use must find out.
    if (expanded.every(({ target }) => target?.[$alive] !== false)) cache.byKey.set(key, expanded);
  }

  const merged = expanded.slice();
  // As without a prefab, the first of two for one component wins, unless the second names another exclusive target.
  additions.forEach((addition, index) => {
    const { store, target } = addition;
    const first = additions.findIndex(
      (other) =>
        other.store === store &&
        other.target === target &&
        (other.value !== undefined || store.definition.kind !== 'prefab'),
    );
    const isContested =
      store.isExclusive && additions.some((other) => other.store === store && other.target !== target);
    if (first < 0 || first === index || isContested) override(merged, addition);
  });
  return merged;
}

/** The components of the prefabs' whole lineage, and then their tags, so that prefab hooks run last. */
function contentsOf(world: WorldState, prefabs: readonly PrefabNode[]): Addition[] {
  const lineage = lineageOf(prefabs);
  const contents = [INSTANCE, ...lineage.map(({ definition }) => definition)].map(
    (tag) => world.storeOf(tag).bare,
  );
  for (const { components } of lineage) {
    for (const { term, params } of components) {
      const { store, value, target } = toAddition(world, joinParams(term, params), 'a prefab');
      // The target may have been given as an id, which another entity can come to have.
      if (target !== undefined) cleanupsOf(target).add(expansions.of(world).clear);
      override(contents, new Addition(store, value, target, copierFor(store, value)));
    }
  }
  return contents;
}

/** Fields are copied into their arrays anyway, so they need a copy only if one of them holds an object. */
function copierFor({ definition }: Store, value: unknown): (() => unknown) | undefined {
  if (value === undefined || definition.storage.fields.length === 0) return copierOf(value);
  // Hooks are given the object itself.
  Object.freeze(value);
  return Object.values(value as object).some(copierOf) ? copierOf(value) : undefined;
}

/** Gives each prefab's tag the entities below it, parents first. They are spawned when the tag is added. */
function withDescendants(world: WorldState, contents: readonly Addition[]): Addition[] {
  const known = new Map<PrefabNode, Omit<Descendant, 'parent'>>();
  return contents.map((addition) => {
    const children = [...(prefabOf(addition.store.definition)?.children ?? [])];
    if (children.length === 0) return addition;
    const queue = children.map((prefab) => ({ prefab, parent: -1 }));
    const descendants: Descendant[] = [];
    for (const { prefab, parent } of queue) {
      if (!known.has(prefab)) {
        const own = contentsOf(world, [prefab]);
        const firstTag = own.findIndex(({ store }) => store.definition === INSTANCE);
        known.set(prefab, { components: own.slice(0, firstTag), tags: own.slice(firstTag) });
      }
      const { components, tags } = known.get(prefab)!;
      for (const { store } of tags) {
        for (const child of prefabOf(store.definition)?.children ?? [])
          queue.push({ prefab: child, parent: descendants.length });
      }
      descendants.push({ parent, components, tags });
      if (queue.length > MAX_DESCENDANTS) {
        throw failure(
          `a prefab has more than ${MAX_DESCENDANTS} descendants. Split it, or use spawnMany.`,
          RangeError,
        );
      }
    }
    return new Addition(addition.store, addition.value, undefined, addition.copy, descendants);
  });
}

/** Merges an addition into the one for the same component, or inserts it ahead of the tags. */
function override(additions: Addition[], later: Addition): void {
  const { store, target } = later;
  let index = 0;
  let tags = additions.length;
  for (; index < additions.length; index++) {
    const earlier = additions[index];
    if (earlier.store === store && (earlier.target === target || store.isExclusive)) break;
    if (earlier.store.definition === INSTANCE) tags = index;
  }
  if (index === additions.length) additions.splice(tags, 0, later);
  else additions[index] = merge(additions[index], later);
}

function merge(earlier: Addition, later: Addition): Addition {
  const { store, target } = later;
  if (earlier.target !== target) return later;
  if (later.value === undefined) return earlier;
  const { definition } = store;
  if (earlier.value === undefined || definition.storage.fields.length === 0) {
    return new Addition(store, later.value, target, later.copy, earlier.descendants);
  }
  const fields = givenFields(definition, later.value);
  const copy =
    (earlier.copy ?? later.copy) &&
    (() => ({
      ...((earlier.copy?.() ?? earlier.value) as object),
      ...((later.copy?.() ?? fields) as object),
    }));
  return new Addition(store, Object.freeze({ ...(earlier.value as object), ...fields }), target, copy);
}
