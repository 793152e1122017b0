import { outOfMemory } from '../util/errors.js';
import { MAX_ENTITIES, type Event } from './constants.js';
import type { Calls } from './module.js';
import { bindCalls } from './parts.js';

/** The exports of cpp/bindings/world.cpp, once a world has been made. */
export const calls = {} as Calls<'world'>;

/** Returns a count from the engine, where a negative one means that memory ran out. */
export function checked(result: number, action: string): number {
  if (result < 0) throw outOfMemory(action);
  return result;
}

/** The calls of one world that need no state in JavaScript. `EngineWorld` has the rest. */
export class WorldCalls {
  /** For the calls of the engine's parts. */
  readonly address: number;
  /** Whether it has ever had an observer or a subscription. Reading this is cheaper than reading the engine's memory. */
  protected isFollowed = false;

  constructor() {
    if (!('world_add' in calls)) bindCalls('world', calls);
    this.address = calls.world_create();
    if (this.address === 0) throw outOfMemory('creating a world');
  }

  /** Returns the new entity's generation. */
  spawn(): number {
    return calls.world_spawn(this.address) >>> 0;
  }

  /** Spawns with the listed components and their default rows, if that needs no reserve. Returns the id, or NO_ID. */
  spawnWith(count: number): number {
    return calls.world_spawn_with(this.address, count);
  }

  spawnMany(count: number): void {
    calls.world_spawn_many(this.address, count);
  }

  generation(id: number): number {
    return calls.world_generation(this.address, id) >>> 0;
  }

  listEntities(): number {
    return calls.world_list_entities(this.address);
  }

  findDead(count: number): number {
    return calls.world_find_dead(this.address, count);
  }

  highestListed(count: number): number {
    return calls.world_highest_listed(this.address, count);
  }

  /** Negative if any is flagged. */
  lowestListed(count: number): number {
    return calls.world_lowest_listed(this.address, count);
  }

  flushRemoved(): void {
    calls.world_flush_removed(this.address);
  }

  beginDestroy(id: number): void {
    calls.world_begin_destroy(this.address, id);
  }

  isLeaving(id: number): boolean {
    return calls.world_is_leaving(this.address, id) !== 0;
  }

  setHasDestroyListeners(hasListeners: boolean): void {
    calls.world_set_has_destroy_listeners(this.address, +hasListeners);
  }

  limit(component: number): number {
    return calls.world_limit(this.address, component);
  }

  columnCapacity(component: number): number {
    return calls.world_column_capacity(this.address, component);
  }

  setHasListeners(component: number, hasListeners: boolean): void {
    calls.world_set_has_listeners(this.address, component, +hasListeners);
  }

  markChanged(component: number, id: number): void {
    calls.world_mark_changed(this.address, component, id);
  }

  markManyChanged(component: number, count: number): void {
    calls.world_mark_many_changed(this.address, component, count);
  }

  /** Copies the row of the first listed id to the others. */
  spreadRow(component: number, count: number): void {
    calls.world_spread_row(this.address, component, count);
  }

  /** One more than the highest id that has the component, or 0. */
  usedRows(component: number): number {
    return calls.world_used_rows(this.address, component);
  }

  /** The position of the first listed id that lacks the component, or `count`. */
  findNonMember(component: number, count: number): number {
    return calls.world_find_non_member(this.address, component, count);
  }

  /** If the relation's ends had no room for `highest`, their view must be fetched again. */
  reservePairs(relation: number, count: number, highest: number): boolean {
    return calls.world_reserve_pairs(this.address, relation, Math.min(count, MAX_ENTITIES), highest) !== 0;
  }

  findPair(relation: number, source: number, target: number): number {
    return calls.world_find_pair(this.address, relation, source, target);
  }

  listTargets(relation: number, source: number): number {
    return calls.world_list_targets(this.address, relation, source);
  }

  listSources(relation: number, target: number): number {
    return calls.world_list_sources(this.address, relation, target);
  }

  listVisibleSources(relation: number, target: number): number {
    return calls.world_list_visible_sources(this.address, relation, target);
  }

  firstVisibleSource(relation: number, target: number): number {
    return calls.world_first_visible_source(this.address, relation, target);
  }

  sourcesVersion(relation: number, target: number): number {
    return calls.world_sources_version(this.address, relation, target);
  }

  /** Moves whenever an entity gains or loses `IsExcluded`. */
  exclusionsVersion(): number {
    return calls.world_exclusions_version(this.address);
  }

  /**
   * Lists the ids that may have joined or left since a `sourcesVersion`, flagged if they are sources now.
   * Gives -1 if they are many.
   */
  listSourceChanges(relation: number, target: number, version: number): number {
    return calls.world_list_source_changes(this.address, relation, target, version);
  }

  /** Sorts the listed ids so that targets come first. Returns an id on a cycle if there is one, or else NO_ID. */
  sortByDepth(relation: number, count: number): number {
    return checked(calls.world_sort_by_depth(this.address, relation, count), 'ordering a hierarchy') - 1;
  }

  /** Returns the tick that a new tracker starts from. */
  startTracking(event: Event): number {
    return checked(calls.world_start_tracking(this.address, event), 'starting to track changes');
  }

  destroyQuery(query: number): void {
    calls.world_destroy_query(this.address, query);
  }

  queryVersion(query: number): number {
    return calls.world_query_version(this.address, query);
  }

  runQuery(query: number, wanted: number): number {
    return checked(calls.world_run_query(this.address, query, wanted), 'running a query');
  }

  matches(query: number, id: number): boolean {
    return calls.world_matches(this.address, query, id) !== 0;
  }

  observe(query: number): void {
    this.isFollowed = true;
    if (!calls.world_observe(this.address, query)) throw outOfMemory('observing a query');
  }

  unobserve(query: number): void {
    calls.world_unobserve(this.address, query);
  }

  /** The view of the subscribed ids must then be fetched again. */
  subscribe(component: number, id: number): void {
    this.isFollowed = true;
    if (!calls.world_subscribe(this.address, component, id)) throw outOfMemory('subscribing to an entity');
  }

  unsubscribe(component: number, id: number): void {
    calls.world_unsubscribe(this.address, component, id);
  }

  listTransitions(): number {
    return calls.world_list_transitions(this.address);
  }
}
