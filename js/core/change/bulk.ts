import { definitionOf } from '../define/definition.js';
import { INSTANCE } from '../define/is-a.js';
import { isConcrete, type Pair } from '../define/pair.js';
import { ENTITY_BYTES, MAX_ENTITIES, NO_ID, type Reuse } from '../engine/constants.js';
import { couldHold } from '../engine/module.js';
import { cannotSpawn } from '../engine/world.js';
import type { Addition } from '../state/addition.js';
import { batch, closeBatch } from '../state/batch.js';
import type { PendingEvent } from '../state/event-channel.js';
import { checkHoldable } from '../state/read.js';
import { deadEntity, type WorldState } from '../state/world-state.js';
import { $alive, $definition } from '../types/symbols.js';
import { isBuiltIn } from '../util/built-ins.js';
import { DeferredError } from '../util/deferred-error.js';
import { describe, failure } from '../util/errors.js';
import { addPrepared, mayReplaceTarget, registerAgain, runFactories, toAdditions } from './add.js';
import { isHeld } from './additions.js';
import { commitSpawn, fill, spawnDescendants } from './commit.js';
import { destroyListed } from './destroy.js';
import { finish, notify } from './notify.js';
import { removeTerm } from './remove.js';
import { reserveFor } from './reserve.js';

/** For each addition that is a template, what it has made for each entity that will get it. */
type MadeValues = (Addition[] | undefined)[];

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
  if (isBuiltIn(entities, Uint32Array)) {
    // A view of engine memory may be part of a column, which this call can write to.
    ids = entities.buffer instanceof ArrayBuffer ? entities : entities.slice();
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
    if (!addition.needsFactory) return;
    const values = (made[i] ??= []);
    for (const needed = count(addition); values.length < needed; hasRun = true) {
      values.push(addition.made());
    }
  });
  return hasRun;
}

/** `world.spawnMany`. */
export function spawnMany(world: WorldState, count: number, args: unknown[]): Uint32Array {
  if (!Number.isInteger(count) || count < 0 || count >= MAX_ENTITIES) {
    throw failure(
      `spawnMany was given ${describe(count)} as its count. Pass a whole number from 0 to ${MAX_ENTITIES - 1}.`,
      RangeError,
    );
  }
  const additions = toAdditions(world, args, 'spawnMany');
  refuseIfTooLarge(world, count, additions);
  const made: MadeValues = [];
  if (makeValues(additions, () => count, made)) registerAgain(world, additions);
  const engine = world.running();
  if (count === 0) return new Uint32Array(0);
  const overrun = reserveFor(world, additions, count, engine.reserveEntities(count), count);

  engine.spawnMany(count);
  const ids = engine.copyList(count);
  const events: PendingEvent[] = [];
  world.forgetListedHandles(count);
  if (world.hasLifecycleListeners) for (const id of ids) commitSpawn(world, id, events);
  commitMany(world, ids, additions, made, events);
  finish(world, events, overrun);
  return ids;
}

/** Refuses a spawn that cannot fit before it has run a factory, or taken memory that the world would keep. */
function refuseIfTooLarge(world: WorldState, count: number, additions: readonly Addition[]): void {
  // The list has a word for each id that there is room for.
  if (world.engine === undefined || count <= world.engine.list().length) return;
  let columnBytes = 0;
  for (const store of new Set(additions.map(({ store }) => store))) columnBytes += store.bytesToHold(count);
  if (!couldHold(count * ENTITY_BYTES, columnBytes)) throw cannotSpawn(count);
  world.engine.reserveEntities(count);
}

/** `world.addMany`. */
export function addMany(world: WorldState, entities: unknown, args: unknown[]): void {
  const additions = toAdditions(world, args, 'addMany');
  let ids = listEntities(world, entities, 'addMany');
  const hasDescendants = additions.some(({ descendants }) => descendants !== undefined);
  // An entity that is listed twice must not get its children twice.
  if (hasDescendants) ids = listEntities(world, new Set(ids), 'addMany');
  if (mayReplaceTarget(additions)) return addOneByOne(world, ids, additions);

  const made: MadeValues = [];
  if (additions.some(({ needsFactory }) => needsFactory)) {
    // A factory may change the world, so the entities are checked and counted again until none runs.
    const handles = world.listedHandles(ids.length);
    const countLacking = (addition: Addition): number =>
      handles.filter((entity) => entity[$alive] && !isHeld(world, entity.entityId, addition)).length;
    while (makeValues(additions, countLacking, made));
    ids = listEntities(world, handles, 'addMany');
  }
  const engine = world.running();
  const overrun = reserveFor(world, additions, ids.length, engine.highestListed(ids.length), 0, ids);
  // Reserving for a prefab's children may have used the list.
  if (hasDescendants) engine.setList(ids);
  const events: PendingEvent[] = [];
  commitMany(world, ids, additions, made, events);
  finish(world, events, overrun);
}

/** Listeners must hear of each replaced target before it goes, which one engine call cannot do. */
function addOneByOne(world: WorldState, ids: Uint32Array, additions: readonly Addition[]): void {
  const entities = world.listedHandles(ids.length);
  // For all at once, so that memory does not run out halfway.
  const highest = world.running().highestListed(ids.length);
  const errors = new DeferredError(reserveFor(world, additions, ids.length, highest, 0, ids));
  const runsNoFactory = !additions.some(({ needsFactory }) => needsFactory);
  for (const entity of entities) {
    const possible = additions.filter(({ target }) => target === undefined || target[$alive]);
    batch.isOpen = runsNoFactory;
    if (entity[$alive]) errors.run(() => addPrepared(world, entity, runFactories(world, possible, entity)));
  }
  closeBatch();
  errors.finish();
}

/** Expects `ids` on the engine's list. */
function commitMany(
  world: WorldState,
  ids: Uint32Array,
  additions: readonly Addition[],
  made: MadeValues,
  events: PendingEvent[],
): void {
  const engine = world.running();
  let listed = ids.length;
  additions.forEach((addition, i) => {
    const { store, target } = addition;
    if (store.definition === INSTANCE) spawnManyDescendants(world, ids, additions, made, events);
    if (listed < ids.length) engine.setList(ids);
    listed = target
      ? engine.addPairToMany(store.index, ids.length, target.entityId)
      : engine.addMany(store.index, ids.length);
    if (listed > 0) fillListed(world, addition, listed, made[i], events);
  });
}

function spawnManyDescendants(
  world: WorldState,
  ids: Uint32Array,
  additions: readonly Addition[],
  made: MadeValues,
  events: PendingEvent[],
): void {
  additions.forEach((tag, i) => {
    if (tag.descendants === undefined) return;
    let spawned = 0;
    for (const id of ids) {
      if (!tag.store.has(id)) spawnDescendants(world, id, made[i]?.[spawned++] ?? tag, events);
    }
  });
}

function fillListed(
  world: WorldState,
  addition: Addition,
  count: number,
  made: Addition[] | undefined,
  events: PendingEvent[],
): void {
  const { store, value, target } = addition;
  const engine = world.running();
  const ids = engine.list(count);
  if (!store.hasListeners && !store.hasData) return;
  if (!store.hasListeners && store.definition.storage.kind === 'buffer') {
    store.initialise(ids[0], value);
    return engine.spreadRow(store.index, count);
  }
  for (let i = 0; i < count; i++) {
    const row = target === undefined ? ids[i] : store.rowOfPair(engine, ids[i], target.entityId);
    fill(ids[i], row, made === undefined ? addition : made[i], events);
  }
}

/** `world.removeMany`. */
export function removeMany(world: WorldState, entities: unknown, args: readonly unknown[]): void {
  for (const arg of args) checkHoldable(world, arg, 'removeMany');
  const { length } = listEntities(world, entities, 'removeMany');
  const engine = world.running();
  const errors = new DeferredError();
  const stores = args.map(
    (arg) => world.stores[(definitionOf(arg) ?? (arg as Pair).relation[$definition]).index],
  );

  if (
    stores.some(
      (store, i) =>
        store?.hasListeners ||
        store?.definition.kind === 'prefab' ||
        (args[i] as Pair).targetQuery !== undefined,
    )
  ) {
    errors.run(() => {
      for (const entity of world.listedHandles(length)) {
        batch.isOpen = true;
        for (const arg of args) removeTerm(world, entity, arg, true, errors);
      }
    });
    closeBatch();
  } else {
    stores.forEach((store, i) => {
      if (store === undefined) return;
      if (!store.isRelation) return engine.removeMany(store.index, length);
      const pair = args[i] as Pair;
      const target = isConcrete(pair) ? world.idOf(pair.target, pair.relation) : undefined;
      if (target !== NO_ID) engine.removePairFromMany(store.index, length, target ?? NO_ID);
    });
    notify(world, errors);
  }
  errors.finish();
}

/** `world.destroyMany`. */
export function destroyMany(world: WorldState, entities: unknown, reuse: Reuse): void {
  destroyListed(world, listEntities(world, entities, 'destroyMany').length, reuse);
}
