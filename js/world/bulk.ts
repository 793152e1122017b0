import { MAX_ENTITIES, NO_ID, type Reuse } from '../engine/constants.js';
import type { EngineWorld } from '../engine/world.js';
import { describe, failure } from '../errors.js';
import { isConcrete, type Pair } from '../relation/pair.js';
import { $alive, $definition } from '../symbols.js';
import { definitionOf } from '../trait/definition.js';
import { withMadeDefaults } from '../trait/values.js';
import { addPrepared, finish, mayDisplace, runFactories } from './add.js';
import { isHeld, reserveFor, toAddition } from './additions.js';
import { Attempt } from './attempt.js';
import { destroyListed } from './destroy.js';
import { notify } from './notify.js';
import { checkRemovable, removeTerm } from './remove.js';
import type { Notice } from './signals.js';
import { deadEntity, type WorldState } from './state.js';
import type { Addition } from './store.js';

/** For each addition with factories, a value for each entity that will get it. */
type MadeValues = (unknown[] | undefined)[];

/** Checks that every entity is alive, puts their ids on the engine's list and returns them. */
function listEntities(world: WorldState, entities: unknown, caller: string): Uint32Array {
  const engine = world.running();
  const role = `an entity to ${caller}`;
  if (typeof entities !== 'object' || entities === null || !(Symbol.iterator in entities)) {
    throw failure(
      `${caller} was given ${describe(entities)} as its entities. Pass an array of them.`,
      TypeError,
    );
  }
  let ids: Uint32Array;
  if (entities instanceof Uint32Array) {
    ids = entities;
  } else {
    const given = Array.isArray(entities) ? entities : Array.from(entities as Iterable<unknown>);
    ids = new Uint32Array(given.length);
    for (let i = 0; i < given.length; i++) ids[i] = world.livingId(given[i], role);
  }
  engine.setList(ids);
  const dead = engine.findDead(ids.length);
  if (dead < ids.length) throw deadEntity(ids[dead], `used as ${role}`);
  return ids;
}

function makeValues(
  additions: readonly Addition[],
  count: (addition: Addition) => number,
  made: MadeValues,
): boolean {
  let hasRun = false;
  additions.forEach((addition, i) => {
    const { definition } = addition.store;
    if (!definition.hasFactories) return;
    const values = (made[i] ??= []);
    for (const needed = count(addition); values.length < needed; hasRun = true) {
      values.push(withMadeDefaults(definition, addition.value));
    }
  });
  return hasRun;
}

/** `world.spawnMany`. */
export function spawnMany(world: WorldState, count: number, args: readonly unknown[]): Uint32Array {
  if (!Number.isInteger(count) || count < 0 || count >= MAX_ENTITIES) {
    throw failure(
      `spawnMany was given ${describe(count)} as its count. Pass a whole number from 0 to ${MAX_ENTITIES - 1}.`,
      RangeError,
    );
  }
  const additions = args.map((arg) => toAddition(world, arg, 'spawnMany'));
  const made: MadeValues = [];
  if (makeValues(additions, () => count, made))
    for (const { store } of additions) world.storeOf(store.definition);
  const engine = world.running();
  if (count === 0) return new Uint32Array(0);
  const overrun = reserveFor(engine, additions, count, engine.reserveEntities(count));
  if (world.queries.trackingRemovals > 0) world.queries.buryBeforeReuse(count);

  engine.spawnMany(count);
  const ids = engine.copyList(count);
  const { handles } = world;
  if (handles.length > 1) {
    for (let i = 0; i < count; i++) {
      if (ids[i] < handles.length) handles[ids[i]] = undefined;
    }
  }
  const notices: Notice[] = [];
  if (world.isLifecycleHooked) {
    for (const id of ids) notices.push(world.lifecycle.post(id, world.handleOf(id), undefined, true));
  }
  commitMany(world, ids, additions, made, notices);
  finish(world, notices, overrun);
  return ids;
}

/** `world.addMany`. */
export function addMany(world: WorldState, entities: unknown, args: readonly unknown[]): void {
  const additions = args.map((arg) => toAddition(world, arg, 'addMany'));
  let ids = listEntities(world, entities, 'addMany');
  if (mayDisplace(additions)) return addOneByOne(world, ids, additions);

  const made: MadeValues = [];
  if (additions.some(({ store }) => store.definition.hasFactories)) {
    // A factory may change the world, so the entities are checked and counted again until none runs.
    const handles = world.listedHandles(ids.length);
    const countLacking = (addition: Addition): number =>
      handles.filter((entity) => entity[$alive] && !isHeld(world, entity.entityId, addition)).length;
    while (makeValues(additions, countLacking, made));
    ids = listEntities(world, handles, 'addMany');
  }
  const engine = world.running();
  const overrun = reserveFor(engine, additions, ids.length, engine.highestListed(ids.length));
  const notices: Notice[] = [];
  commitMany(world, ids, additions, made, notices);
  finish(world, notices, overrun);
}

/** Listeners must hear of each replaced target before it goes, which one engine call cannot do. */
function addOneByOne(world: WorldState, ids: Uint32Array, additions: readonly Addition[]): void {
  const attempt = new Attempt();
  for (const entity of world.listedHandles(ids.length)) {
    const possible = additions.filter(({ target }) => target === undefined || target[$alive]);
    if (entity[$alive]) attempt.run(() => addPrepared(world, entity, runFactories(world, possible, entity)));
  }
  attempt.finish();
}

/** Expects `ids` on the engine's list. */
function commitMany(
  world: WorldState,
  ids: Uint32Array,
  additions: readonly Addition[],
  made: MadeValues,
  notices: Notice[],
): void {
  const engine = world.running();
  let listed = ids.length;
  additions.forEach((addition, i) => {
    const { store, target } = addition;
    if (listed < ids.length) engine.setList(ids);
    listed = target
      ? engine.addPairToMany(store.index, ids.length, target.entityId)
      : engine.addMany(store.index, ids.length);
    if (listed > 0) fillListed(world, engine, addition, listed, made[i], notices);
  });
}

function fillListed(
  world: WorldState,
  engine: EngineWorld,
  { store, value, target }: Addition,
  count: number,
  values: unknown[] | undefined,
  notices: Notice[],
): void {
  const ids = engine.list(count);
  const { storage, makeFor } = store.definition;
  if (storage.kind === 'buffer') {
    store.initialise(ids[0], value);
    engine.spreadRow(store.index, count);
  }
  const isFilledHere = store.hasData && storage.kind !== 'buffer';
  if (!isFilledHere && !store.isHooked) return;
  for (let i = 0; i < count; i++) {
    const id = ids[i];
    const row = target === undefined ? id : store.rowOfPair(engine, id, target.entityId);
    if (isFilledHere) store.initialise(row, makeFor?.(world.handleOf(id)) ?? (values ? values[i] : value));
    if (store.isHooked) notices.push(store.signals.post(row, world.handleOf(id), target, true));
  }
}

/** `world.removeMany`. */
export function removeMany(world: WorldState, entities: unknown, args: readonly unknown[]): void {
  for (const arg of args) checkRemovable(world, arg, 'removeMany');
  const { length } = listEntities(world, entities, 'removeMany');
  const engine = world.running();
  const attempt = new Attempt();
  const stores = args.map(
    (arg) => world.stores[(definitionOf(arg) ?? (arg as Pair).relation[$definition]).index],
  );

  if (stores.some((store, i) => store?.isHooked || (args[i] as Pair).targetQuery !== undefined)) {
    for (const entity of world.listedHandles(length)) {
      for (const arg of args) removeTerm(world, entity, arg, attempt);
    }
  } else {
    stores.forEach((store, i) => {
      if (store === undefined) return;
      if (!store.definition.isRelation) return engine.removeMany(store.index, length);
      const pair = args[i] as Pair;
      const target = isConcrete(pair) ? world.idOf(pair.target, 'a target') : undefined;
      if (target !== NO_ID) engine.removePairFromMany(store.index, length, target ?? NO_ID);
    });
    notify(world, attempt);
  }
  attempt.finish();
}

/** `world.destroyMany`. */
export function destroyMany(world: WorldState, entities: unknown, reuse: Reuse): void {
  destroyListed(world, listEntities(world, entities, 'destroyMany').length, reuse);
}
