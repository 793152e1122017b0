import { Attempt } from '../base/attempt.js';
import { $alive } from '../base/symbols.js';
import { NO_ID } from '../engine/constants.js';
import type { Handle } from '../entity/handle.js';
import type { Addition } from '../state/addition.js';
import { endlessListeners, finish, MAX_ROUNDS, notify } from '../state/notify.js';
import type { Notice } from '../state/signals.js';
import { deadEntity, type WorldState } from '../state/world-state.js';
import { isHeld, reserveFor, toAddition } from './additions.js';
import { commit, commitSpawn, fill } from './commit.js';
import { expandPrefabs } from './instances.js';
import { usedStore } from './quiet.js';
import { announceRemoval, concludeRemoval, type Removal } from './remove.js';

// An add has four stages: check the arguments, run the factories, reserve memory, commit. Whatever can throw
// comes before the commit, and listeners come after it, so nobody sees a half-built entity.

/** Checks the arguments and unfolds the prefabs among them. It reuses `args`, which the caller must own. */
export function toAdditions(world: WorldState, args: unknown[], caller: string): Addition[] {
  const { queries } = world;
  const additions = args as Addition[];
  let hasPrefab = false;
  for (let i = 0; i < args.length; i++) {
    additions[i] = toAddition(world, args[i], caller);
    hasPrefab ||= additions[i].store.definition.isPrefab;
  }
  const all = hasPrefab ? expandPrefabs(world, additions, caller) : additions;
  if (world.queries !== queries) registerAgain(world, all);
  return all;
}

/** The first two stages of an add. */
export function prepare(world: WorldState, args: unknown[], caller: string, entity?: Handle): Addition[] {
  const additions = toAdditions(world, args, caller);
  for (let i = 0; i < additions.length; i++) {
    if (additions[i].isTemplate) return runFactories(world, additions, entity);
  }
  return additions;
}

/** The additions, each with the values that one entity gets. */
export function runFactories(
  world: WorldState,
  additions: readonly Addition[],
  entity: Handle | undefined,
): Addition[] {
  const { queries } = world;
  const made = new Array<Addition>(additions.length);
  let count = 0;
  for (let i = 0; i < additions.length; i++) {
    const isNeedless = additions[i].isTemplate && entity?.[$alive] && staysHeld(world, entity, additions, i);
    if (!isNeedless) made[count++] = additions[i].made();
  }
  if (count < made.length) made.length = count;
  if (world.queries !== queries) registerAgain(world, made);
  return made;
}

/** For after a factory has reset the world, which forgets the stores in use. */
export function registerAgain(world: WorldState, additions: readonly Addition[]): void {
  for (const { store, descendants = [] } of additions) {
    world.storeOf(store.definition);
    for (const { components, tags } of descendants) registerAgain(world, [...components, ...tags]);
  }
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
export function spawn(world: WorldState, ...args: unknown[]): Handle {
  const additions = prepare(world, args, 'spawn');
  const engine = world.running();
  const id = engine.reserveEntities(1);
  const overrun = reserveFor(world, additions, 1, id, 1);
  const entity = world.adopt(id, engine.spawn());
  finish(world, commit(world, id, additions, commitSpawn(world, id, undefined)), overrun);
  return entity;
}

/** `addEntity`, which makes no handle. */
export function spawnId(world: WorldState, args: unknown[]): number {
  const additions = prepare(world, args, 'addEntity');
  const engine = world.running();
  const id = engine.reserveEntities(1);
  const overrun = reserveFor(world, additions, 1, id, 1);
  engine.spawn();
  world.forgetHandle(id);
  finish(world, commit(world, id, additions, commitSpawn(world, id, undefined)), overrun);
  return id;
}

/** `entity.add`. */
export function addTo(world: WorldState, entity: Handle, ...args: unknown[]): void {
  if (!entity[$alive]) throw deadEntity(entity, 'given a trait');
  const id = entity.entityId;
  const store = args.length === 1 ? usedStore(world, args[0]) : undefined;
  if (store === undefined || !store.isSimple || id >= store.limit) {
    addPrepared(world, entity, prepare(world, args, 'add', entity));
  } else if (world.engine!.add(store.index, id)) {
    // One trait with its defaults has nothing to check, make or reserve.
    finish(world, fill(world, id, id, store.bare, undefined), undefined);
  }
}

/** The last two stages of an add. */
export function addPrepared(world: WorldState, entity: Handle, additions: Addition[]): void {
  if (!entity[$alive]) throw deadEntity(entity, 'given a trait');
  const overrun = reserveFor(world, additions, 1, entity.entityId, 0);
  if (mayDisplace(additions)) replaceTargets(world, entity, additions, new Attempt(overrun));
  else finish(world, commit(world, entity.entityId, additions, undefined), overrun);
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
  let committed: Addition[] = [];
  if (entity[$alive]) {
    const possible = additions.filter(({ target }) => target === undefined || target[$alive]);
    attempt.run(() => {
      reserveFor(world, possible, 1, entity.entityId, 0);
      notices = commit(world, entity.entityId, possible, undefined);
      committed = possible;
    });
  }
  // The commit has replaced the old pairs, and a later argument may have brought one back.
  for (const removal of removals) {
    const { store, notice } = removal;
    if (committed.some((it) => it.store === store && it.target !== notice.target)) notice.close();
    else concludeRemoval(world, removal);
  }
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
