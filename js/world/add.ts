import { NO_ID } from '../engine/constants.js';
import type { EngineWorld } from '../engine/world.js';
import type { Handle } from '../entity/handle.js';
import { $alive } from '../symbols.js';
import { withMadeDefaults } from '../trait/values.js';
import { isHeld, reserveFor, toAddition } from './additions.js';
import { Attempt } from './attempt.js';
import { endlessListeners, MAX_ROUNDS, notify } from './notify.js';
import { quietStore } from './read.js';
import { announceRemoval, concludeRemoval, type Removal } from './remove.js';
import { withNotice, type Notice } from './signals.js';
import { deadEntity, type WorldState } from './state.js';
import type { Addition } from './store.js';

// An add has four stages: check the arguments, run the factories, reserve memory, commit. Whatever can throw
// comes before the commit, and listeners come after it, so nobody sees a half-built entity.

/** Checks the arguments and runs their factories. It reuses `args`, which the caller must own. */
export function prepare(world: WorldState, args: unknown[], caller: string, entity?: Handle): Addition[] {
  const additions = args as Addition[];
  let hasFactories = false;
  for (let i = 0; i < args.length; i++) {
    const addition = toAddition(world, args[i], caller);
    additions[i] = addition;
    hasFactories ||= addition.store.definition.hasFactories;
  }
  return hasFactories ? runFactories(world, additions, entity) : additions;
}

/** The additions, each with the value that its factories make. */
export function runFactories(
  world: WorldState,
  additions: Addition[],
  entity: Handle | undefined,
): Addition[] {
  const made: Addition[] = new Array<Addition>(additions.length);
  let count = 0;
  for (let i = 0; i < additions.length; i++) {
    const addition = additions[i];
    const { store, value, target } = addition;
    if (!store.definition.hasFactories) {
      made[count++] = addition;
    } else if (!entity?.[$alive] || !staysHeld(world, entity, additions, i)) {
      made[count++] = { store, value: withMadeDefaults(store.definition, value), target };
    }
  }
  if (count < made.length) made.length = count;
  // A factory may have reset the world, which forgets the stores in use.
  for (let i = 0; i < count; i++) world.storeOf(made[i].store.definition);
  return made;
}

/** Such an addition is left out. Were it kept without its value, a factory could remove it and need one. */
function staysHeld(
  world: WorldState,
  entity: Handle,
  additions: readonly Addition[],
  index: number,
): boolean {
  const { store } = additions[index];
  const isContested =
    store.definition.isExclusive && additions.some((other, i) => i < index && other.store === store);
  return !isContested && isHeld(world, entity.entityId, additions[index]);
}

/** `world.spawn`. */
export function spawn(world: WorldState, args: unknown[]): Handle {
  const additions = prepare(world, args, 'spawn');
  const engine = world.running();
  const id = engine.reserveEntities(1);
  const overrun = reserveFor(engine, additions, 1, id);
  if (world.queries.trackingRemovals > 0) world.queries.buryBeforeReuse(1);

  const entity = world.adopt(id, engine.spawn());
  const spawned = world.isLifecycleHooked ? [world.lifecycle.post(id, entity, undefined, true)] : undefined;
  finish(world, commit(engine, entity, additions, spawned), overrun);
  return entity;
}

/** The usual `entity.add`: one trait with its defaults, and nobody listening. Returns false for any other. */
export function addQuietly(world: WorldState, entity: Handle, term: unknown): boolean {
  const store = quietStore(world, term);
  const id = entity.entityId;
  if (store === undefined || id >= store.limit || !entity[$alive]) return false;
  if (world.engine!.add(store.index, id) && store.hasData) store.initialise(id, undefined);
  return true;
}

/** `entity.add`. */
export function addTo(world: WorldState, entity: Handle, ...args: unknown[]): void {
  if (!entity[$alive]) throw deadEntity(entity, 'given a trait');
  addPrepared(world, entity, prepare(world, args, 'add', entity));
}

/** The last two stages of an add. */
export function addPrepared(world: WorldState, entity: Handle, additions: Addition[]): void {
  if (!entity[$alive]) throw deadEntity(entity, 'given a trait');
  const engine = world.running();
  const overrun = reserveFor(engine, additions, 1, entity.entityId);
  if (mayDisplace(additions)) replaceTargets(world, entity, additions, new Attempt(overrun));
  else finish(world, commit(engine, entity, additions, undefined), overrun);
}

/** Gives the entity its components and values, and appends the notices of their listeners to `earlier`. */
function commit(
  engine: EngineWorld,
  entity: Handle,
  additions: readonly Addition[],
  earlier: Notice[] | undefined,
): Notice[] | undefined {
  const id = entity.entityId;
  let notices = earlier;
  for (let i = 0; i < additions.length; i++) {
    const { store, value, target } = additions[i];
    let row = id;
    if (target !== undefined) row = store.rowOfSlot(id, engine.addPair(store.index, id, target.entityId));
    else if (!engine.add(store.index, id)) row = -1;
    if (row < 0) continue;
    if (store.hasData) store.initialise(row, store.definition.makeFor?.(entity) ?? value);
    if (store.isHooked) notices = withNotice(notices, store.signals.post(row, entity, target, true));
  }
  return notices;
}

/** Calls the listeners, if there are any, and throws what there is to throw. */
export function finish(world: WorldState, notices: Notice[] | undefined, overrun: Error | undefined): void {
  if (notices === undefined && overrun === undefined && world.queries.observed === 0) return;
  const attempt = new Attempt(overrun);
  notify(world, attempt, notices);
  attempt.finish();
}

/** Whether an addition could replace a target that listeners must hear of first. */
export function mayDisplace(additions: readonly Addition[]): boolean {
  for (let i = 0; i < additions.length; i++) {
    const { store } = additions[i];
    if (store.isHooked && store.definition.isExclusive) return true;
  }
  return false;
}

/** The old pair is announced but goes only with the commit, so queries never see the entity without one. */
function replaceTargets(world: WorldState, entity: Handle, additions: Addition[], attempt: Attempt): void {
  const removals: Removal[] = [];
  let rounds = 0;
  while (announceDisplaced(world, entity, additions, removals, attempt)) {
    if (++rounds < MAX_ROUNDS) continue;
    attempt.fail(endlessListeners('replacing a target'));
    break;
  }

  let notices: Notice[] | undefined;
  if (entity[$alive]) {
    const possible = additions.filter(({ target }) => target === undefined || target[$alive]);
    attempt.run(() => {
      const engine = world.running();
      reserveFor(engine, possible, 1, entity.entityId);
      notices = commit(engine, entity, possible, undefined);
    });
  }
  for (const removal of removals) concludeRemoval(world, removal);
  notify(world, attempt, notices);
  attempt.finish();
}

/** Returns whether it called listeners, which may have aimed the relation somewhere else again. */
function announceDisplaced(
  world: WorldState,
  entity: Handle,
  additions: readonly Addition[],
  removals: Removal[],
  attempt: Attempt,
): boolean {
  const before = removals.length;
  for (const { store, target } of additions) {
    if (!store.definition.isExclusive || !entity[$alive] || !target![$alive]) continue;
    const old = store.firstTarget(entity.entityId);
    if (old === NO_ID || old === target!.entityId) continue;
    const oldTarget = world.handleOf(old);
    const open = store.signals.departureOf(entity.entityId, entity, oldTarget);
    if (removals.some((removal) => removal.notice === open)) continue;
    removals.push(announceRemoval(world, store, entity, oldTarget, attempt)!);
  }
  return removals.length > before;
}
