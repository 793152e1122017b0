import { classDefinitionOf, definitionOf, type Defined, type Definition } from '../define/definition.js';
import { asConcretePair, type Pair } from '../define/pair.js';
import { withOwnVectors } from '../define/values.js';
import { checkHoldable, heldStore, matchingTargets, rowOf, targetsOf } from '../state/read.js';
import { deadEntity, type WorldState } from '../state/world-state.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $alive, $definition } from '../types/symbols.js';
import { DeferredError } from '../util/deferred-error.js';
import { failure } from '../util/errors.js';
import { finish } from './notify.js';
import { reportChange } from './report.js';

/** `entity.set`. */
export function setOn(
  world: WorldState,
  entity: EntityRef,
  term: unknown,
  given: unknown,
  reports: boolean,
): void {
  if (!entity[$alive]) throw deadEntity(entity, 'written to', term);
  let definition = (term as Defined)?.[$definition] ?? classDefinitionOf(term);
  let target: EntityRef | undefined;
  if (definition === undefined || definition.kind === 'relation') {
    const pair = asConcretePair(term, 'set');
    const id = world.idOf(pair.target, pair.relation);
    if (id < 0) return;
    definition = pair.relation[$definition];
    target = world.handleOf(id);
  }
  const store = world.stores[definition.index];
  if (store === undefined) return;
  let row = rowOf(store, entity, target);
  let value = given;
  if (row >= 0 && typeof given === 'function') {
    value = (given as (previous: unknown) => unknown)(store.read(row));
    row = rowOf(store, entity, target);
  }
  if (row < 0) return;

  if (!store.hasData && definition.name !== undefined) throw hasNoRecord(definition);
  store.check(value);
  store.write(row, definition.storage.hasVectors ? withOwnVectors(definition, value) : value);
  if (!reports) return;
  if (store.changeListeners.size > 0) {
    const errors = new DeferredError();
    reportChange(store, entity, target, errors);
    errors.finish();
  } else if (world.tracksChanges || store.isSubscribed(entity.entityId)) {
    world.engine!.markChanged(store.index, entity.entityId);
    finish(world);
  }
}

function hasNoRecord({ label }: Definition): Error {
  return failure(
    `set was given ${label}, which has no record. Write to its store, from getStore.`,
    TypeError,
  );
}

/** `entity.changed`. */
export function flagChanged(world: WorldState, entity: EntityRef, term: unknown): void {
  if (!entity[$alive]) throw deadEntity(entity, 'flagged as changed', term);
  const errors = new DeferredError();
  if (term !== undefined) {
    flagTerm(world, entity, term, errors);
  } else {
    for (const store of world.allStores.values()) {
      if (store.hasData) flagTerm(world, entity, store.definition.token, errors);
    }
  }
  errors.finish();
}

function flagTerm(world: WorldState, entity: EntityRef, term: unknown, errors: DeferredError): void {
  checkHoldable(world, term, 'changed');
  const definition = definitionOf(term);
  const pair = definition === undefined ? (term as Pair) : undefined;
  const store = heldStore(world, entity, definition ?? pair!.relation[$definition]);
  if (store === undefined) return;
  if (!store.isRelation) return reportChange(store, entity, undefined, errors);
  for (const target of pair ? matchingTargets(world, entity, pair) : targetsOf(world, entity, term)) {
    reportChange(store, entity, target, errors);
  }
}
