import { addTo, spawn } from '../change/add.js';
import { destroyId } from '../change/destroy.js';
import { addFast, removeFast, spawnFast } from '../change/fast-path.js';
import { prefabsOf } from '../change/prefab-tags.js';
import { removeAll } from '../change/remove.js';
import { definitionOf } from '../define/definition.js';
import { IsA } from '../define/is-a.js';
import { checkStaticTerms, EVEN_EXCLUDED, isModifier } from '../define/modifiers.js';
import { asRelation } from '../define/pair.js';
import { findComponent, isComponentList, toAddable } from '../define/plain-values.js';
import { NO_ID, Reuse, WORLD_ENTITY } from '../engine/constants.js';
import type { EngineWorld } from '../engine/world.js';
import { stateOf, type WorldState } from '../state/world-state.js';
import type { AnyComponent, ParamsOf, Prefab, Removable } from '../types/component.js';
import { asEntity, isEntityRef } from '../types/entity-ref.js';
import type { Relation } from '../types/relation.js';
import type { World } from '../types/world.js';
import { describe, failure } from '../util/errors.js';
import { ONE_AT_A_TIME, warnOfExtraArgument } from '../util/warn.js';

// The functions of bitECS. They speak in ids, and take any value as a component.

/**
 * Makes an entity and returns its id. Each argument is a component, `withParams(component, params)`, a pair
 * or a prefab.
 *
 * @example
 * const eid = addEntity(world, IsA(Ship), withParams(Name, 'hero'), ChildOf(scene));
 */
export function addEntity(world: World, ...components: AnyComponent[]): number {
  const state = stateOf(world, 'addEntity');
  const id = spawnFast(state, false, components) as number;
  return id === NO_ID ? addAnyEntity(state, ...components) : id;
}

function addAnyEntity(state: WorldState, ...args: unknown[]): number {
  for (let i = 0; i < args.length; i++) args[i] = toAddable(args[i], 'addEntity');
  // Plain values have their stand-ins by now.
  const id = spawnFast(state, false, args);
  return (id === NO_ID ? spawn(state, 'addEntity', ...args) : id) as number;
}

/**
 * Destroys an entity, with those that its relations take along, and does nothing if it is gone already. Their
 * ids are not reused before {@link flushRemovedEntities}, so a stale id cannot be mistaken for a new entity.
 */
export function removeEntity(world: World, eid: number): void;
export function removeEntity(world: World, eid: number, extra?: unknown): void {
  warnOfExtraArgument('removeEntity', extra, 'Use world.destroyMany for several.');
  const state = stateOf(world, 'removeEntity');
  const id = state.idOf(eid, 'the entity to remove');
  if (id > WORLD_ENTITY && destroyId(state, id, Reuse.afterFlush)) state.killHandle(id);
}

/** Lets the ids that `removeEntity` has held back be used again. Call it once a frame. */
export function flushRemovedEntities(world: World): void {
  stateOf(world, 'flushRemovedEntities').engine?.flushRemoved();
}

/** Whether a living entity has this id. As in bitECS, 0 is no entity. */
export function entityExists(world: World, eid: number): boolean {
  stateOf(world, 'entityExists');
  const given: unknown = eid;
  const id = isEntityRef(given) ? given.entityId : given;
  return typeof id === 'number' && id !== WORLD_ENTITY && world.has(eid);
}

/**
 * Gives an entity components, one by one or in one array. One that it has already is left as it is, and its hooks
 * do not run.
 */
export function addComponents(world: World, eid: number, ...components: AnyComponent[]): void {
  const [first] = components;
  const args = components.length === 1 && isComponentList(first) ? [...first] : components;
  addAll(stateOf(world, 'addComponents'), eid, args);
}

function addAll(state: WorldState, eid: number, args: unknown[]): void {
  const id = state.livingId(eid, 'the entity to add to');
  for (let i = 0; i < args.length; i++) args[i] = toAddable(args[i], 'addComponents');
  if (args.length !== 1 || !addFast(state, id, args[0])) addTo(state, state.handleOf(id), ...args);
}

/** As {@link addComponents}, for one component and its params. */
export function addComponent<C extends AnyComponent>(
  world: World,
  eid: number,
  component: C,
  params?: NoInfer<ParamsOf<C>>,
  ...rest: []
): void {
  if (rest.length > 0)
    throw failure('addComponent takes one component and its params. Use addComponents.', TypeError);
  const state = stateOf(world, 'addComponent');
  if (params === undefined && addFast(state, state.livingId(eid, 'the entity to add to'), component)) return;
  addAll(state, eid, [params === undefined ? component : [component, params]]);
}

/** Whether an entity has a component or a pair, or is an instance of a prefab. */
export function hasComponent(world: World, eid: number, component: AnyComponent): boolean;
export function hasComponent(world: World, eid: number, component: AnyComponent, extra?: unknown): boolean {
  warnOfExtraArgument('hasComponent', extra, ONE_AT_A_TIME);
  const state = stateOf(world, 'hasComponent');
  const id = state.idOf(eid, 'the entity to look at');
  const term = findComponent(component, 'hasComponent');
  if (id < 0 || term === undefined) return false;
  const definition = definitionOf(term);
  if (definition !== undefined) return state.stores[definition.index]?.has(id) ?? false;
  if (!isModifier(term)) return asEntity(state.handleOf(id)).has(term as Removable);
  checkStaticTerms([term], 'hasComponent');
  return state.queries.view([term, EVEN_EXCLUDED], true).query.matches(id);
}

function remove(world: World, eid: number, components: unknown[], reset: boolean, caller: string): void {
  const state = stateOf(world, caller);
  const id = state.livingId(eid, 'the entity to remove from');
  const terms = components.map((component) => findComponent(component, caller));
  if (terms.length === 1 && removeFast(state, id, terms[0])) return;
  removeAll(
    state,
    state.handleOf(id),
    terms.filter((term) => term !== undefined),
    reset,
  );
}

/** Takes a component from an entity. Its remove hooks get `reset`, which asks them to clear its data. */
export function removeComponent(world: World, eid: number, component: AnyComponent, reset?: boolean): void;
export function removeComponent(
  world: World,
  eid: number,
  component: unknown,
  reset = true,
  extra?: unknown,
): void {
  if (typeof reset !== 'boolean') throw notAFlag(reset);
  warnOfExtraArgument('removeComponent', extra, 'Use removeComponents for several.');
  const state = stateOf(world, 'removeComponent');
  if (!removeFast(state, state.livingId(eid, 'the entity to remove from'), component))
    remove(world, eid, [component], reset, 'removeComponent');
}

function notAFlag(reset: unknown): Error {
  return failure(
    `removeComponent was given ${describe(reset)} as "reset". Pass true or false, or use removeComponents.`,
    TypeError,
  );
}

/** Takes components from an entity, with `reset` true. */
export function removeComponents(world: World, eid: number, ...components: AnyComponent[]): void {
  remove(world, eid, components, true, 'removeComponents');
}

/** The prefabs that an entity is an instance of, with those that they inherit from. */
export function getRelationTargets(world: World, eid: number, relation: typeof IsA): Prefab[];
/** The ids of an entity's targets in a relation. */
export function getRelationTargets(world: World, eid: number, relation: Relation): number[];
export function getRelationTargets(world: World, eid: number, relation: unknown, extra?: unknown): unknown[] {
  warnOfExtraArgument('getRelationTargets', extra, ONE_AT_A_TIME);
  const state = stateOf(world, 'getRelationTargets');
  const id = state.idOf(eid, 'the entity to look at');
  if (relation === IsA) return id < 0 ? [] : prefabsOf(state, id).map(({ definition }) => definition.token);
  const store = state.stores[asRelation(relation, 'getRelationTargets').index];
  if (id < 0 || store === undefined || !store.has(id)) return [];
  return store.isExclusive ? [store.firstTarget(id)] : listedTargets(state.running(), store.index, id);
}

/** The id of an entity's first target in a relation, or `undefined` if it has none. It allocates nothing. */
export function getRelationTarget(world: World, eid: number, relation: Relation): number | undefined {
  const state = stateOf(world, 'getRelationTarget');
  const id = state.idOf(eid, 'the entity to look at');
  const store = state.stores[asRelation(relation, 'getRelationTarget').index];
  const target = id < 0 || store === undefined ? NO_ID : store.firstTarget(id);
  return target === NO_ID ? undefined : target;
}

function listedTargets(engine: EngineWorld, relation: number, id: number): number[] {
  const count = engine.listTargets(relation, id);
  const list = engine.list(count);
  const targets = new Array<number>(count);
  for (let i = 0; i < count; i++) targets[i] = list[i];
  return targets;
}
