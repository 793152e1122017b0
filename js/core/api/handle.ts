import { addTo } from '../change/add.js';
import { destroyId } from '../change/destroy.js';
import { addFast, removeFast } from '../change/fast-path.js';
import { removeFrom } from '../change/remove.js';
import { flagChanged, setOn } from '../change/set.js';
import type { Defined, Definition } from '../define/definition.js';
import { asRelation, isPair, notATrait, type Pair } from '../define/pair.js';
import { NO_ID, NO_PAIR, Reuse } from '../engine/constants.js';
import { getFromPair, hasAnyPair, targetsOf } from '../state/read.js';
import { deadEntity, stateOf, type WorldState } from '../state/world-state.js';
import { isEntityRef, type EntityExtras, type EntityRef } from '../types/entity-ref.js';
import type { Entity } from '../types/entity.js';
import { $alive, $definition, $die, $extras, $sources, $world } from '../types/symbols.js';
import type { World } from '../types/world.js';
import { describe, failure } from '../util/errors.js';
import { ONE_AT_A_TIME, warnOfExtraArgument, warnOnce } from '../util/warn.js';
import { formatEntity, type Format } from './inspect.js';
import { onEntity } from './listeners.js';
import { recentIndex, rememberedDefinition } from './recent-classes.js';

const COERCIONS_BEFORE_WARNING = 100_000;

let coercions = 0;
// Above every id, so that a key used as an index finds nothing.
let nextKey = 2 ** 32;

/** The object behind {@link Entity}, which documents the methods. */
export class Handle implements EntityRef {
  // Enumerable, so that a browser's console and `toEqual` tell entities apart.
  declare readonly entityId: number;
  declare readonly entityGeneration: number;
  declare readonly worldId: number;
  readonly #world: WorldState;
  #isAlive = true;
  #extras: EntityExtras | undefined;

  constructor(world: WorldState, id: number, generation: number) {
    this.#world = world;
    this.entityId = id;
    this.entityGeneration = generation;
    this.worldId = world.id;
  }

  add(...traits: unknown[]): void {
    // Passed on only by spreading, the array is never made on the fast path.
    if (traits.length === 1 && this.#isAlive && addFast(this.#world, this.entityId, traits[0])) return;
    addTo(this.#world, this, ...traits);
  }

  remove(...traits: unknown[]): void {
    if (traits.length === 1 && this.#isAlive && removeFast(this.#world, this.entityId, traits[0])) return;
    removeFrom(this.#world, this, ...traits);
  }

  has(trait: unknown, extra?: unknown): boolean {
    if (extra !== undefined) warnOfExtraArgument('has', extra, ONE_AT_A_TIME);
    const index = recentIndex(trait);
    if (index === 0) return this.hasAny(trait);
    const store = this.#world.stores[index];
    return store !== undefined && store.has(this.entityId) && this.#isAlive;
  }

  private hasAny(trait: unknown): boolean {
    // Read here and not only in `definitionOf`, whose inline cache has seen every kind of term.
    const definition = (trait as Defined)?.[$definition];
    if (definition !== undefined) return this.hasDefined(definition);
    return isPair(trait)
      ? this.hasPair(trait)
      : this.hasDefined(rememberedDefinition(trait) ?? refuseHas(trait));
  }

  private hasDefined({ index }: Definition): boolean {
    const store = this.#world.stores[index];
    return store !== undefined && store.has(this.entityId) && this.#isAlive;
  }

  /** Kept short enough for V8 to inline, and then the pair is never made. */
  private hasPair(pair: Pair): boolean {
    const world = this.#world;
    const target = pair.target as object;
    if (typeof target !== 'object' || !(#world in target) || target.#world !== world)
      return hasAnyPair(world, this, pair);
    const store = world.stores[pair.relation[$definition].index];
    if (store === undefined || !this.#isAlive || !target.#isAlive) return false;
    return world.engine!.findPair(store.index, this.entityId, target.entityId) !== NO_PAIR;
  }

  get(trait: unknown, extra?: unknown): unknown {
    if (extra !== undefined) warnOfExtraArgument('get', extra, ONE_AT_A_TIME);
    const index = recentIndex(trait);
    if (index === 0) return this.getAny(trait);
    const store = this.#world.stores[index];
    const id = this.entityId;
    return store !== undefined && store.has(id) && this.#isAlive ? (store.data as unknown[])[id] : undefined;
  }

  private getAny(trait: unknown): unknown {
    const definition = (trait as Defined)?.[$definition] ?? rememberedDefinition(trait);
    if (definition === undefined || definition.kind === 'relation')
      return getFromPair(this.#world, this, trait);
    const store = this.#world.stores[definition.index];
    const id = this.entityId;
    return store !== undefined && store.has(id) && this.#isAlive ? store.read(id) : undefined;
  }

  set(trait: unknown, value: unknown, reportsChange = true): void {
    setOn(this.#world, this, trait, value, reportsChange);
  }

  changed(trait?: unknown, extra?: unknown): void {
    warnOfExtraArgument('changed', extra, ONE_AT_A_TIME);
    flagChanged(this.#world, this, trait);
  }

  subscribe(trait: unknown, callback: (record: unknown) => void): () => void {
    return onEntity(this.#world, this, trait, callback);
  }

  destroy(extra?: unknown): void {
    if (extra !== undefined) warnOfExtraArgument('destroy', extra, 'To take a component away, use remove.');
    if (!this.#isAlive) throw deadEntity(this, 'destroyed');
    if (!destroyId(this.#world, this.entityId, Reuse.atOnce)) return;
    if (this.#extras === undefined) this.#isAlive = false;
    else this[$die]();
  }

  targetFor(relation: unknown, extra?: unknown): EntityRef | undefined {
    if (extra !== undefined) warnOfExtraArgument('targetFor', extra, ONE_AT_A_TIME);
    const store = this.#world.stores[(relation as Defined)?.[$definition]?.index ?? 0];
    const target = store !== undefined && this.#isAlive ? store.firstTarget(this.entityId) : NO_ID;
    if (target !== NO_ID) return this.#world.handleOf(target);
    // Only a relation has targets, so the argument is in doubt only now.
    asRelation(relation, 'targetFor');
    return undefined;
  }

  targetsFor(relation: unknown, extra?: unknown): EntityRef[] {
    warnOfExtraArgument('targetsFor', extra, ONE_AT_A_TIME);
    return targetsOf(this.#world, this, relation);
  }

  id(): number {
    return this.entityId;
  }

  generation(): number {
    return this.entityGeneration;
  }

  isAlive(): boolean {
    return this.#isAlive;
  }

  toJSON(): { worldId: number; generation: number; entityId: number } {
    return { worldId: this.worldId, generation: this.entityGeneration, entityId: this.entityId };
  }

  toString(radix?: number): string {
    return this.entityId.toString(radix);
  }

  valueOf(): number {
    return this.entityId;
  }

  /** An index or a template gets the id. `'' + entity`, which is how React makes a key, gets a number of its own. */
  [Symbol.toPrimitive](hint: string): number {
    if (hint === 'default') return (this[$extras].key ??= nextKey++);
    if (++coercions === COERCIONS_BEFORE_WARNING) {
      warnOnce(
        `entities have been used as numbers ${COERCIONS_BEFORE_WARNING} times, which is slow. ` +
          'In a hot loop, index stores with the ids from query(world, [...]) or with entity.id().',
      );
    }
    return this.entityId;
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth: number, options: object, format?: Format): unknown {
    // A proxy of a handle has no private fields. Returning it asks for the usual format.
    return #world in this ? formatEntity(this, depth, options, format) : this;
  }

  /** Also keeps state libraries from wrapping a handle in a proxy, which would break `===`. */
  get [Symbol.toStringTag](): string {
    return 'Entity';
  }

  get [$world](): WorldState {
    return this.#world;
  }

  get [$alive](): boolean {
    return this.#isAlive;
  }

  get [$extras](): EntityExtras {
    return (this.#extras ??= {});
  }

  get [$sources](): EntityExtras['sources'] {
    return this.#extras?.sources;
  }

  [$die](): void {
    this.#isAlive = false;
    if (this.#extras !== undefined) cleanUp(this.#extras);
  }
}

function refuseHas(value: unknown): never {
  throw notATrait(value, 'has');
}

function cleanUp(extras: EntityExtras): void {
  const { cleanups = [] } = extras;
  extras.cleanups = extras.sources = undefined;
  for (const cleanup of cleanups) cleanup();
}

/** The world id, generation and id of an entity, living or dead. */
export function unpackEntity(entity: Entity): { worldId: number; generation: number; entityId: number } {
  const handle: unknown = entity;
  if (isEntityRef(handle)) return (handle as Handle).toJSON();
  throw failure(
    `unpackEntity was given ${describe(entity)}. A bare id has no world or generation; pass an Entity.`,
    TypeError,
  );
}

/** The handle of the living entity that has an id, or `undefined` if there is none. */
export function getEntity(world: World, id: number): Entity | undefined {
  const state = stateOf(world, 'getEntity');
  const found = state.idOf(id, 'the id to look up');
  return found < 0 ? undefined : (state.handleOf(found) as unknown as Entity);
}
