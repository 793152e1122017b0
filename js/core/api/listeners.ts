import { definitionOf } from '../define/definition.js';
import { asPair, isConcrete, isPair, named, notATrait, type Pair } from '../define/pair.js';
import { listedTerms } from '../query/run.js';
import { pairAccepts } from '../state/read.js';
import { deadEntity, type WorldState } from '../state/world-state.js';
import { cleanupsOf, type EntityRef, type Listener } from '../types/entity-ref.js';
import { $alive, $definition } from '../types/symbols.js';
import { checkCallback, failure } from '../util/errors.js';
import type { Listeners } from '../util/listeners.js';

function subscribe(
  world: WorldState,
  listeners: Listeners<Listener>,
  listener: Listener,
  syncListeners: () => void,
): () => void {
  const { epoch } = world;
  const unsubscribe = (): void => {
    // A reset has ended it already, and the same function may have been subscribed again since.
    if (world.epoch !== epoch) return;
    listeners.delete(listener);
    syncListeners();
  };
  listeners.add(listener);
  try {
    syncListeners();
  } catch (error) {
    unsubscribe();
    throw error;
  }
  return unsubscribe;
}

/** `world.onAdd`, `world.onRemove` and `world.onChange`. */
export function onComponent(
  world: WorldState,
  caller: 'onAdd' | 'onRemove' | 'onChange',
  term: unknown,
  callback: Listener,
  blamed: string = caller,
): () => void {
  const definition = definitionOf(term) ?? asPair(term, blamed).relation[$definition];
  checkCallback(callback, caller);
  const listener = isPair(term) && term.target !== '*' ? forPair(world, term, callback) : callback;
  const store = world.storeOf(definition);
  const { added, removed } = store.channel;
  const listeners = caller === 'onAdd' ? added : caller === 'onRemove' ? removed : store.changeListeners;
  return subscribe(world, listeners, listener, store.syncListeners);
}

function forPair(world: WorldState, pair: Pair, callback: Listener): Listener {
  if (!isConcrete(pair)) {
    return (entity, target) => {
      if (pairAccepts(world, pair, target!)) callback(entity, target);
    };
  }
  // By handle, so that the next entity with the same id is not taken for it.
  const id = world.idOf(pair.target, pair.relation);
  const wanted: EntityRef | undefined = id < 0 ? undefined : world.handleOf(id);
  return (entity, target) => {
    if (target === wanted) callback(entity, target);
  };
}

/** `world.onQueryAdd` and `world.onQueryRemove`. */
export function onQuery(
  world: WorldState,
  caller: 'onQueryAdd' | 'onQueryRemove',
  terms: unknown,
  callback: Listener,
): () => void {
  checkCallback(callback, caller);
  const { queries } = world;
  const { query } = queries.view(listedTerms(terms, caller));
  const listeners = caller === 'onQueryAdd' ? query.channel.added : query.channel.removed;
  return subscribe(world, listeners, callback, () => queries.syncListeners(query));
}

/** `world.onSpawn` and `world.onDestroy`. */
export function onLifecycle(
  world: WorldState,
  caller: 'onSpawn' | 'onDestroy',
  callback: Listener,
): () => void {
  checkCallback(callback, caller);
  const { added, removed } = world.lifecycle;
  return subscribe(world, caller === 'onSpawn' ? added : removed, callback, () =>
    world.syncLifecycleListeners(),
  );
}

/** `entity.subscribe`. */
export function onEntity(
  world: WorldState,
  entity: EntityRef,
  term: unknown,
  callback: (record: unknown) => void,
): () => void {
  const definition = definitionOf(term);
  if (definition === undefined && !isPair(term)) throw notATrait(term, 'subscribe');
  if (definition === undefined || definition.kind === 'relation') {
    throw failure(
      `subscribe was given ${named(term)}a relation or a pair. Use world.onAdd, onChange and onRemove for those.`,
      TypeError,
    );
  }
  checkCallback(callback, 'subscribe');
  if (!entity[$alive]) throw deadEntity(entity, 'subscribed to', term);
  const store = world.storeOf(definition);
  const id = entity.entityId;
  let has = store.has(id);
  const stop = store.subscribe(id, () => {
    const had = has;
    has = entity[$alive] && store.has(id);
    if (!entity[$alive]) stop();
    if (has || had) callback(has ? (store.hasData ? store.read(id) : true) : undefined);
  });
  // An entity that dies with the component has one more event to come, which ends the subscription.
  const onDeath = (): void => void (has || stop());
  const cleanups = cleanupsOf(entity).add(onDeath);
  return () => {
    cleanups.delete(onDeath);
    stop();
  };
}
