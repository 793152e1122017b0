import type { Definition } from '../define/definition.js';
import { nameIn } from '../define/pair.js';
import type { Reuse } from '../engine/constants.js';
import { hasBit } from '../engine/views.js';
import type { EngineWorld } from '../engine/world.js';
import { isEntityRef, worldRefOf, type EntityRef, type WorldRef } from '../types/entity-ref.js';
import type { KernelRun } from '../types/kernel-run.js';
import { $alive, $die, $world } from '../types/symbols.js';
import type { Trait } from '../types/trait.js';
import type { World } from '../types/world.js';
import { describe, failure } from '../util/errors.js';
import { nameOf } from '../util/names.js';
import { EventChannel } from './event-channel.js';
import { QueryCache } from './query-cache.js';
import { Store } from './store.js';

/** What an entity was given as: some words for a message, or the relation whose target it is. */
type Role = string | object;

function textOf(role: Role): string {
  if (typeof role === 'string') return role;
  return nameOf(role) === undefined ? 'a target' : `a target of ${nameOf(role)}`;
}

/** What the wrapper keeps for one world. Who has which component is in the engine alone. */
export class WorldState implements WorldRef {
  id = 0;
  /** The object that users hold. */
  facade!: World;
  /** Missing before `init` and after `destroy`. */
  engine: EngineWorld | undefined = undefined;
  /** The stores in use since the last reset, by the index of their definition. */
  readonly stores: (Store | undefined)[] = [];
  /** The same, by the index of their component in the engine. */
  readonly storesByComponent: Store[] = [];
  /** Every store ever made. One that a user holds stays the right one after a reset. */
  readonly allStores = new Map<Definition, Store>();
  /** The relations among `stores`. */
  readonly relations: Store[] = [];
  readonly traits = new Set<Trait>();
  /** By id, made on first need. A dead handle stays until its id is reused, for `Removed` to report. */
  handles: (EntityRef | undefined)[] = [];
  queries: QueryCache = new QueryCache(this);
  /** The listeners of `onSpawn` and `onDestroy`. */
  readonly lifecycle = new EventChannel();
  hasLifecycleListeners = false;
  /** The destroys whose listeners are running, outermost first. */
  readonly destroys: { entity: EntityRef; reuse: Reuse }[] = [];
  /** Called after `init`, `reset` and `destroy`. Unlike other listeners, these stay. */
  readonly restartListeners = new Set<() => void>();
  /** Set while an inspector is open. It runs no user code. */
  onKernelRun: ((run: KernelRun) => void) | undefined = undefined;
  tracksChanges = false;
  /** Counts resets and destroys. Whatever was made in an earlier epoch is out of date. */
  epoch = 0;
  /** The values of each `WorldResource`. */
  readonly resources: (
    { value: unknown; dispose?: (value: never) => void; outlivesReset?: boolean } | undefined
  )[] = [];
  /** Passed in, because its methods call the operations that use this class. */
  readonly Handle: new (world: WorldState, id: number, generation: number) => EntityRef;

  constructor(Handle: WorldState['Handle']) {
    this.Handle = Handle;
  }

  /** The engine, for an operation that cannot do without. */
  running(): EngineWorld {
    return this.engine ?? notRunning(this);
  }

  /** Whether an observer or a subscriber has yet to hear of a change. */
  get hasTransitions(): boolean {
    return this.engine !== undefined && this.engine.hasTransitions;
  }

  storeOf(definition: Definition): Store {
    return this.stores[definition.index] ?? this.register(definition.original ?? definition);
  }

  private register(definition: Definition): Store {
    const store = this.allStores.get(definition) ?? new Store(this, definition);
    this.attach(store);
    this.allStores.set(definition, store);
    if (definition.name === undefined) this.traits.add(definition.token);
    if (definition.kind === 'relation') this.relations.push(store);
    return (this.stores[definition.claimIndex()] = store);
  }

  attach(store: Store): void {
    if (this.engine === undefined) return;
    store.attach(this.engine);
    store.syncListeners();
    this.storesByComponent[store.index] = store;
  }

  /** Call after a listener of `lifecycle` comes or goes. */
  syncLifecycleListeners(): void {
    this.hasLifecycleListeners = this.lifecycle.hasListeners;
    this.engine?.setHasDestroyListeners(this.hasLifecycleListeners);
  }

  isAlive(id: number): boolean {
    return this.engine !== undefined && id >>> 0 === id && hasBit(this.engine.alive, id);
  }

  /** The handle of the entity that has an id, or that had it last. */
  handleOf(id: number): EntityRef {
    return (id < this.handles.length ? this.handles[id] : undefined) ?? this.makeHandle(id);
  }

  private makeHandle(id: number): EntityRef {
    const handle = this.adopt(id, this.engine!.generation(id));
    if (!this.isAlive(id)) handle[$die]();
    return handle;
  }

  /** Makes the handle of a new entity. */
  adopt(id: number, generation: number): EntityRef {
    const { handles } = this;
    // A gap would turn the array into a dictionary.
    if (handles.length < id) padTo(handles, id);
    return (handles[id] = new this.Handle(this, id, generation));
  }

  /** For an entity that the engine has just destroyed. */
  killHandle(id: number): void {
    if (id < this.handles.length) this.handles[id]?.[$die]();
  }

  /** For a new entity that gets no handle yet: drops that of the last one with its id. */
  forgetHandle(id: number): void {
    if (id < this.handles.length) this.handles[id] = undefined;
  }

  /** `forgetHandle` for the first `count` ids that the engine has listed. */
  forgetListedHandles(count: number): void {
    const { handles } = this;
    const ids = this.engine!.list(count);
    const { length } = handles;
    if (this.engine!.lowestListed(count) >= length) return;
    for (let i = 0; i < count; i++) if (ids[i] < length) handles[ids[i]] = undefined;
  }

  /** The handles of the first `count` ids that the engine has listed. */
  listedHandles(count: number): EntityRef[] {
    const ids = this.engine!.list(count);
    const handles = new Array<EntityRef>(count);
    for (let i = 0; i < count; i++) handles[i] = this.handleOf(ids[i]);
    return handles;
  }

  /** Whether a value is a handle of this world, living or dead. */
  owns(value: unknown): value is EntityRef {
    return isEntityRef(value) && value[$world] === this;
  }

  readRef(column: unknown[], row: number): EntityRef | undefined {
    const id = column[row * 2] as number;
    const entity = id > 0 && this.isAlive(id) ? this.handleOf(id) : undefined;
    return entity?.entityGeneration === column[row * 2 + 1] ? entity : undefined;
  }

  writeRef(column: unknown[], row: number, entity: unknown): void {
    const id = entity === undefined || entity === null ? 0 : Math.max(this.idOf(entity, 'a reference'), 0);
    column[row * 2] = id;
    column[row * 2 + 1] = id === 0 ? 0 : this.handleOf(id).entityGeneration;
  }

  /** The id of an entity in either form, or -1 if it is dead. */
  idOf(entity: unknown, role: Role): number {
    if (typeof entity === 'number' && entity >>> 0 === entity) return this.isAlive(entity) ? entity : -1;
    if (this.owns(entity)) return entity[$alive] ? entity.entityId : -1;
    throw notOfWorld(this, entity, textOf(role));
  }

  /** As `idOf`, but a dead entity is an error. */
  livingId(entity: unknown, role: Role): number {
    const id = this.idOf(entity, role);
    if (id < 0) throw deadEntity(entity as EntityRef | number, `used as ${textOf(role)}`);
    return id;
  }
}

/** The state behind a world that a user passed to `caller`. */
export const stateOf = worldRefOf as (world: unknown, caller: string) => WorldState;

/** The world that an entity belongs to. */
export function worldOf(entity: EntityRef): WorldState {
  return entity[$world] as WorldState;
}

function padTo(handles: (EntityRef | undefined)[], length: number): void {
  while (handles.length < length) handles.push(undefined);
}

function notRunning(world: WorldState): never {
  throw failure(`world ${world.id} is lazy or destroyed, so it cannot be changed. Call world.init() first.`);
}

function notOfWorld(world: WorldState, entity: unknown, role: string): Error {
  if (!isEntityRef(entity))
    return failure(`${describe(entity)} was given as ${role}. Pass an Entity or its id.`, TypeError);
  return failure(
    `entity ${entity.entityId} was given as ${role} in world ${world.id}, but it belongs to another world ` +
      `(${entity.worldId}). Entities cannot cross worlds; spawn one in this world.`,
  );
}

/** The error for a write to a dead entity. `term` is the component that the call named. */
export function deadEntity(entity: EntityRef | number, use: string, term?: unknown): Error {
  const name = nameIn(term);
  const isId = typeof entity === 'number';
  return failure(
    `entity ${isId ? entity : entity.entityId} does not exist, so it cannot be ${use}` +
      `${name === undefined ? '' : ` (${name})`}. It was destroyed` +
      (isId ? ' or never spawned' : ', or its world was reset') +
      '; check world.has(entity) first.',
  );
}
