// The one way into the core for add-ons, beside its public API, its types and its utilities.
// docs/architecture.md says how to write an add-on.

// Components and terms.
export { readCell, writeCell } from './define/cells.js';
export { deepCopy } from './define/deep-copy.js';
export { definitionOf, type Defined, type Definition, type Field } from './define/definition.js';
export { isModifier, isQuery } from './define/modifiers.js';
export { asPair, asRelation, isPair, notATrait, Pair } from './define/pair.js';
export { knownToken, toComponent } from './define/plain-values.js';
export { recordTermsOf, type RecordTerm } from './define/records.js';
export { storageFor } from './define/schema.js';
export { checkedDimension, ENTITY_FIELD, REF_FIELD, toVector, vectorFault } from './define/typed-fields.js';
export { checkFields, withMadeDefaults, withOwnVectors } from './define/values.js';

// A world's state, with its `epoch`, and what an add-on keeps in it.
export type { FieldArrays } from './state/accessors.js';
export { untilDestroy, untilReset, WorldResource } from './state/resource.js';
export { columnOwners, type Store } from './state/store.js';
export { stateOf, worldOf, type WorldState } from './state/world-state.js';

// Reading and listening.
export { onComponent, onQuery } from './api/listeners.js';
export { checkedTerms, matcherFor } from './query/run.js';
export { batch, callListener, closeBatch } from './state/batch.js';
export type { LiveQuery } from './state/live-query.js';
export { heldStore, matchingTargets, pairAccepts, targetsOf } from './state/read.js';

// Reporting changed values.
export {
  checkChangeDetection,
  isChangeWatched,
  isEveryChangeWatched,
  noteListedChanges,
  reportChanges,
  type ChangeDetection,
  type Changes,
} from './change/report.js';

// The stages of an add and of a removal, for an add-on whose part of the engine commits by itself.
export { syncOf } from './api/ordered-sync.js';
export { commitSpawn, postAdd } from './change/commit.js';
export { destroyListed, finishDestroys } from './change/destroy.js';
export { endlessListeners, MAX_ROUNDS, notify } from './change/notify.js';
export { announceRemoval, finishRemoval, type Removal } from './change/remove.js';
export type { PendingEvent } from './state/event-channel.js';

// Prefabs.
export { hookRank, prefabsOf } from './change/prefab-tags.js';
export { INSTANCE } from './define/is-a.js';
export { lineageOf, PrefabNode, prefabOf } from './define/prefab-node.js';

// The engine's memory and threads.
export { Allocation } from './engine/allocation.js';
export { finishPendingJob, jobDone, letWorkersStart } from './engine/jobs.js';
export { couldHold } from './engine/module.js';
export { runningThreads, threadsFor } from './engine/threads.js';
export type { EngineWorld } from './engine/world.js';
