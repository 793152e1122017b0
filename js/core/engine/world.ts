import { failure, outOfMemory } from '../util/errors.js';
import {
  MAX_ENTITIES,
  NO_MORE_IDS,
  TERM_WORDS,
  type Cascade,
  type ComponentView,
  type Reuse,
} from './constants.js';
import { viewAt, type ViewConstructor } from './module.js';
import { NO_WORDS } from './views.js';
import { calls, checked, WorldCalls } from './world-calls.js';

/** What the engine needs to know about a component. */
export interface ComponentSpec {
  readonly capacity: number;
  /** The bytes of one default row for each column. */
  readonly defaultRows: readonly Uint8Array[];
  readonly isRelation: boolean;
  readonly isExclusive: boolean;
  readonly cascade: Cascade;
}

/**
 * One world in the engine. cpp/ecs/world.hpp has the contracts: callers pass living ids and reserve first.
 * A method that returns a number of things has listed them in `list`, until the next call.
 */
export class EngineWorld extends WorldCalls {
  readonly #hasTransitions: Int32Array;
  #list: Int32Array = NO_WORDS;
  #listAddress = 0;
  /** Moves whenever an entity may have died or lost a component, or a column may have been replaced. */
  removeVersion = 0;
  /** Moves whenever an entity that was there already may have gained a component, or gained or lost a pair. */
  addVersion = 0;
  /** The living ids, read in place. */
  alive: Int32Array = NO_WORDS;

  constructor() {
    super();
    this.#hasTransitions = viewAt(Int32Array, calls.world_has_transitions(this.address), 1);
    this.#findAlive();
    this.#findList(0);
  }

  /** False while `listTransitions` would list nothing. */
  get hasTransitions(): boolean {
    return this.isFollowed && this.#hasTransitions[0] !== 0;
  }

  /** Returns the world's memory. Nothing may be called afterwards. */
  free(): void {
    this.#noteRemoval();
    this.alive = NO_WORDS;
    calls.world_delete(this.address);
  }

  reset(): void {
    this.#noteRemoval();
    calls.world_reset(this.address);
  }

  /** The list that ids travel through, with room for at least `words`. A flagged id is negative. */
  list(words = 0): Int32Array {
    if (words > this.#list.length) this.#findList(words);
    return this.#list;
  }

  /** Follows every call that can move the list. */
  #findList(words: number): void {
    const address = calls.world_scratch(this.address, words);
    if (address === 0) throw outOfMemory(`passing ${words} ids to the engine`);
    if (address === this.#listAddress && words <= this.#list.length) return;
    this.#listAddress = address;
    this.#list = viewAt(Int32Array, address, calls.world_scratch_size(this.address));
  }

  /** For a part of the engine that adds and removes components by itself. */
  noteChanges(): void {
    this.#noteRemoval();
    this.addVersion = nextCount(this.addVersion);
  }

  #noteRemoval(): void {
    this.removeVersion = nextCount(this.removeVersion);
  }

  setList(ids: ArrayLike<number>): void {
    this.list(ids.length).set(ids);
  }

  /** A copy of the first `count` listed ids that JavaScript owns. */
  copyList(count: number): Uint32Array<ArrayBuffer> {
    const ids = new Uint32Array(count);
    const list = this.list(count);
    if (count > 64) ids.set(list.subarray(0, count));
    else for (let i = 0; i < count; i++) ids[i] = list[i];
    return ids;
  }

  /** Makes room for `count` spawns and returns the highest id among them. */
  reserveEntities(count: number): number {
    const highest = calls.world_reserve_entities(this.address, Math.min(count, MAX_ENTITIES));
    // A failure reads as a high id here, and may have moved things too.
    if (highest >>> 5 >= this.alive.length) {
      this.#findAlive();
      this.#findList(0);
      if (highest < 0) throw cannotSpawn(count, highest === NO_MORE_IDS);
    }
    return highest;
  }

  /** The ids that the next `count` reserved spawns will use, until the next call that lists something. */
  nextIds(count: number): Int32Array {
    calls.world_list_next_ids(this.address, count);
    return this.list(count);
  }

  #findAlive(): void {
    this.alive = viewAt(
      Int32Array,
      calls.world_alive(this.address),
      calls.world_alive_capacity(this.address) / 32,
    );
  }

  /** For the entity that `spawnWith` has just made. */
  spawnedGeneration(): number {
    return this.#list[0] >>> 0;
  }

  destroy(count: number, reuse: Reuse): number {
    this.#noteRemoval();
    return calls.world_destroy(this.address, count, reuse);
  }

  /** Returns DESTROYED_ALONE if this entity alone died, and no observer must hear of it. */
  destroyOne(id: number, reuse: Reuse): number {
    this.#noteRemoval();
    return calls.world_destroy_one(this.address, id, reuse);
  }

  listWatched(id: number, skipped: number): number {
    const count = calls.world_list_watched(this.address, id, skipped);
    this.#findList(0);
    return count;
  }

  finishDestroy(id: number, reuse: Reuse): number {
    this.#noteRemoval();
    return calls.world_finish_destroy(this.address, id, reuse);
  }

  /** Returns the component's index, or a negative number when memory runs out. */
  createComponent(spec: ComponentSpec): number {
    const rows = spec.defaultRows.flatMap((row) => [row.length, ...row]);
    const list = this.list(Math.ceil(rows.length / 4));
    new Uint8Array(list.buffer, list.byteOffset, rows.length).set(rows);
    const { capacity, isRelation, isExclusive, cascade } = spec;
    return calls.world_create_component(
      this.address,
      capacity,
      +isRelation,
      +isExclusive,
      cascade,
      rows.length,
    );
  }

  /** Lets `id` be added. Views of the component must be fetched again, also if this returns false. */
  reserve(component: number, id: number): boolean {
    this.#noteRemoval();
    return calls.world_reserve(this.address, component, id) !== 0;
  }

  view(component: number, view: ComponentView): Int32Array {
    const address = calls.world_view(this.address, component, view);
    return viewAt(Int32Array, address, calls.world_view_length(this.address, component, view));
  }

  column<View>(component: number, field: number, Kind: ViewConstructor<View>, width: number): View {
    return viewAt(
      Kind,
      calls.world_column(this.address, component, field),
      this.columnCapacity(component) * width,
    );
  }

  add(component: number, id: number): boolean {
    this.addVersion = nextCount(this.addVersion);
    return calls.world_add(this.address, component, id) !== 0;
  }

  remove(component: number, id: number): void {
    this.#noteRemoval();
    calls.world_remove(this.address, component, id);
  }

  addMany(component: number, count: number): number {
    this.addVersion = nextCount(this.addVersion);
    return calls.world_add_many(this.address, component, count);
  }

  removeMany(component: number, count: number): void {
    this.#noteRemoval();
    calls.world_remove_many(this.address, component, count);
  }

  /** Packs the rows of `ids`, `stride` bytes apart. The bytes are good until the next call. */
  gather(component: number, field: number, rowBytes: number, ids: Uint32Array, stride: number): Uint8Array {
    const bytes = ids.length * stride;
    this.list(ids.length + Math.ceil(bytes / 4)).set(ids);
    calls.world_gather(this.address, component, field, rowBytes, ids.length, stride);
    return viewAt(Uint8Array, this.#listAddress + ids.byteLength, bytes);
  }

  addPair(relation: number, source: number, target: number): number {
    this.addVersion = nextCount(this.addVersion);
    return calls.world_add_pair(this.address, relation, source, target);
  }

  removePair(relation: number, source: number, target: number): void {
    this.addVersion = nextCount(this.addVersion);
    calls.world_remove_pair(this.address, relation, source, target);
  }

  addPairToMany(relation: number, count: number, target: number): number {
    this.addVersion = nextCount(this.addVersion);
    return calls.world_add_pair_to_many(this.address, relation, count, target);
  }

  removePairFromMany(relation: number, count: number, target: number): void {
    this.addVersion = nextCount(this.addVersion);
    calls.world_remove_pair_from_many(this.address, relation, count, target);
  }

  reportBeforeReuse(count: number): number {
    const reports = calls.world_report_before_reuse(this.address, count);
    this.#findList(0);
    return checked(reports, 'spawning an entity');
  }

  createQuery(words: readonly number[]): number {
    this.setList(words);
    return checked(calls.world_create_query(this.address, words.length / TERM_WORDS), 'creating a query');
  }
}

/** Wraps, so as to stay a small integer. */
function nextCount(count: number): number {
  return (count + 1) & 0x3fffffff;
}

/** The error for a spawn that changed nothing because there are no more ids, or else no more memory. */
export function cannotSpawn(count: number, lacksIds = false): Error {
  const action = `spawning ${count === 1 ? 'an entity' : `${count} entities`}`;
  if (!lacksIds) return outOfMemory(action);
  return failure(
    `${action} would pass a world's limit of 2^27 ids; nothing was changed. Destroy some, or use another world.`,
    RangeError,
  );
}
