import { spawn } from '../change/add.js';
import { addMany, destroyMany, removeMany, spawnMany } from '../change/bulk.js';
import { spawnFast } from '../change/fast-path.js';
import { definitionOf } from '../define/definition.js';
import { asPair, isPair } from '../define/pair.js';
import { Reuse, WORLD_ENTITY } from '../engine/constants.js';
import { queryEntities, queryFirst } from '../query/run.js';
import { WorldState } from '../state/world-state.js';
import type { Addable } from '../types/component.js';
import { isEntityRef, type Listener } from '../types/entity-ref.js';
import { $alive, $world } from '../types/symbols.js';
import type { World, WorldOptions } from '../types/world.js';
import { DISPOSE } from '../util/dispose.js';
import { describe, failure } from '../util/errors.js';
import { ONE_AT_A_TIME, warnOfExtraArgument, warnOfUnknownOptions, warnOnce } from '../util/warn.js';
import { Handle } from './handle.js';
import { onComponent, onLifecycle, onQuery } from './listeners.js';
import { WorldLifetime } from './world-lifetime.js';

/** Makes a world. With `lazy`, it starts nothing until `world.init()`. */
export function createWorld(options: WorldOptions): World;
/** Makes a world, which holds entities and their data, and gives the world itself the traits. */
export function createWorld(...traits: Addable[]): World;
export function createWorld(...args: unknown[]): World {
  const { traits, lazy } = optionsFrom(args);
  const state = new WorldState(Handle);
  const lifetime = new WorldLifetime(state, traits);
  state.facade = facadeFor(state, lifetime);
  try {
    if (!lazy) lifetime.init([]);
  } catch (error) {
    // Nobody will get the world, so nobody else could free it.
    lifetime.destroy();
    throw error;
  }
  return state.facade;
}

function optionsFrom(args: unknown[]): { traits: readonly unknown[]; lazy: boolean } {
  const [first] = args;
  if (first === undefined || first === null) return { traits: args.slice(1), lazy: false };
  const isTrait = Array.isArray(first) || isPair(first) || isEntityRef(first) || definitionOf(first);
  if (typeof first !== 'object' || isTrait) return { traits: args, lazy: false };
  warnOfUnknownOptions('createWorld', first, ['traits', 'lazy']);
  warnOfExtraArgument('createWorld', args[1], 'Beside options, list traits in the option "traits".');
  const { traits = [], lazy = false } = first as WorldOptions;
  if (Array.isArray(traits)) return { traits: [...traits], lazy };
  throw failure(`option "traits" is ${describe(traits)}. Pass an array of traits.`, TypeError);
}

/** As `warnOfExtraArgument`, for a method that may be passed to `filter` or `map`, which add an index. */
function warnOfExtraBesideIndex(caller: string, extra: unknown, advice: string): void {
  if (typeof extra !== 'number') warnOfExtraArgument(caller, extra, advice);
}

function has(state: WorldState, subject: unknown): boolean {
  if (isEntityRef(subject)) return subject[$alive] && subject[$world] === state;
  if (typeof subject === 'number') return state.isAlive(subject);
  return read(state, subject, 'has')?.has(subject) ?? false;
}

/** The world's own entity, for reading `term`. A world that is not running has none. */
function read(state: WorldState, term: unknown, caller: string): Handle | undefined {
  if (state.engine !== undefined) return state.handleOf(WORLD_ENTITY) as Handle;
  if (definitionOf(term) === undefined) asPair(term, caller);
  return undefined;
}

function own(state: WorldState): Handle {
  state.running();
  return state.handleOf(WORLD_ENTITY) as Handle;
}

function getter(get: (state: WorldState) => unknown): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: { [$world]: WorldState }) {
      return get(this[$world]);
    },
  };
}

// Shared by all worlds. Getters of their own would give each world a slow shape of its own.
const GETTERS = {
  id: getter((state) => state.id),
  isInitialized: getter((state) => state.engine !== undefined),
  entities: getter((state) => (state.engine ? state.listedHandles(state.engine.listEntities()) : [])),
};

// Keeps state libraries such as Vue from wrapping a world in a proxy.
const TAG = { [Symbol.toStringTag]: { value: 'World' } };

/** The methods are closures, so that they work when passed around without the world, as koota's do. */
function facadeFor(state: WorldState, lifetime: WorldLifetime): World {
  const facade: Record<Exclude<keyof World, keyof typeof GETTERS | symbol>, unknown> = {
    traits: state.traits,
    init: (...traits: unknown[]) => lifetime.init(traits),
    reset: () => lifetime.reset(),
    destroy(extra?: unknown) {
      // It may be an event's listener, so only an entity is a slip.
      if (isEntityRef(extra))
        warnOnce('world.destroy destroys the whole world. For an entity, call entity.destroy().');
      lifetime.destroy();
    },

    spawn: (...traits: unknown[]) => {
      const entity = spawnFast(state, true, traits);
      return typeof entity === 'number' ? spawn(state, 'spawn', ...traits) : entity;
    },
    spawnMany: (count: number, ...traits: unknown[]) => spawnMany(state, count, traits),
    addMany: (entities: unknown, ...traits: unknown[]) => addMany(state, entities, traits),
    removeMany: (entities: unknown, ...traits: unknown[]) => removeMany(state, entities, traits),
    destroyMany(entities: unknown, extra?: unknown) {
      warnOfExtraBesideIndex('destroyMany', extra, 'Pass the entities in one array.');
      destroyMany(state, entities, Reuse.atOnce);
    },

    has(subject: unknown, extra?: unknown) {
      warnOfExtraBesideIndex('world.has', extra, 'For what an entity has, call entity.has.');
      return has(state, subject);
    },
    add: (...traits: unknown[]) => own(state).add(...traits),
    remove: (...traits: unknown[]) => own(state).remove(...traits),
    get(trait: unknown, extra?: unknown) {
      warnOfExtraBesideIndex('world.get', extra, ONE_AT_A_TIME);
      return read(state, trait, 'get')?.get(trait);
    },
    set(trait: unknown, value: unknown, extra?: unknown) {
      warnOfExtraArgument('world.set', extra, 'It always reports the change.');
      own(state).set(trait, value);
    },

    query: (...terms: unknown[]) => queryEntities(state, terms),
    queryFirst: (...terms: unknown[]) => queryFirst(state, terms),

    onAdd: (term: unknown, callback: Listener) => onComponent(state, 'onAdd', term, callback),
    onRemove: (term: unknown, callback: Listener) => onComponent(state, 'onRemove', term, callback),
    onChange: (term: unknown, callback: Listener) => onComponent(state, 'onChange', term, callback),
    onQueryAdd: (terms: unknown, callback: Listener) => onQuery(state, 'onQueryAdd', terms, callback),
    onQueryRemove: (terms: unknown, callback: Listener) => onQuery(state, 'onQueryRemove', terms, callback),
    onSpawn: (callback: Listener) => onLifecycle(state, 'onSpawn', callback),
    onDestroy: (callback: Listener) => onLifecycle(state, 'onDestroy', callback),
  };
  const dispose = { [DISPOSE]: { value: facade.destroy } };
  return Object.defineProperties(facade, {
    ...GETTERS,
    ...dispose,
    [$world]: { value: state },
    ...TAG,
  }) as World;
}
