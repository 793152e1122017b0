import { termsOf } from '../define/modifiers.js';
import { isConcrete, isPair } from '../define/pair.js';
import { recordTermsOf, type Presence } from '../define/records.js';
import { NO_ID } from '../engine/constants.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $alive } from '../types/symbols.js';
import type { Store } from './store.js';
import type { WorldState } from './world-state.js';

/** One record that a loop hands out. */
export class RecordSlot {
  readonly store: Store;
  readonly presence: Presence;
  /** Whether the record is simply the row of the entity's id. */
  readonly isDirect: boolean;
  private readonly world: WorldState;
  /** For a relation: which of an entity's targets the record is about. Returns NO_ID if none. */
  private readonly targetOf: ((source: number) => number) | undefined;

  constructor(world: WorldState, store: Store, presence: Presence, targetOf?: (source: number) => number) {
    this.world = world;
    this.store = store;
    this.presence = presence;
    this.targetOf = targetOf;
    this.isDirect = presence === 'required' && targetOf === undefined;
  }

  /** The row that the entity has now, or -1. */
  rowOf(entity: EntityRef): number {
    const id = entity.entityId;
    if (!entity[$alive] || !this.store.has(id)) return -1;
    if (this.targetOf === undefined) return id;
    const target = this.targetOf(id);
    return target === NO_ID ? -1 : this.store.rowOfPair(this.world.running(), id, target);
  }

  /** For a relation, the target that the entity's record is about now. */
  targetFor(entity: EntityRef): EntityRef | undefined {
    const target = this.targetOf === undefined || !entity[$alive] ? NO_ID : this.targetOf(entity.entityId);
    return target === NO_ID ? undefined : this.world.handleOf(target);
  }

  /** Whether the record that was read from `row`, about `target`, is still the entity's. */
  stillHolds(entity: EntityRef, row: number, target: EntityRef | undefined): boolean {
    return row >= 0 && this.rowOf(entity) === row && this.targetFor(entity) === target;
  }

  /** Whether a loop must skip the entity: it has lost a required record, or got a removed one back. */
  mustSkip(entity: EntityRef, rowToRead: number): boolean {
    if (this.presence !== 'removed') return this.presence === 'required' && rowToRead < 0;
    return entity[$alive] && this.store.has(entity.entityId);
  }

  /** The row to read. A removed trait's last values are still in theirs. */
  rowToRead(entity: EntityRef): number {
    const { isRelation, isExclusive } = this.store;
    const isKept = this.presence === 'removed' && entity[$alive] && (isExclusive || !isRelation);
    return isKept ? entity.entityId : this.rowOf(entity);
  }
}

/** The records that a query's terms hand out, in order. */
export interface RecordLayout {
  readonly slots: readonly RecordSlot[];
  /** What `useStores` hands out: the stores of the slots, and those from a user's factory. */
  readonly stores: readonly Store[];
  /** Whether destroyed entities are among the matches. */
  readonly visitsDead: boolean;
  /** The same for layouts that one generated loop can serve: in `updateEach`, and in `readEach`. */
  readonly key: string;
  readonly readingKey: string;
}

/** The layout of terms that have no data. */
export const EMPTY_LAYOUT: RecordLayout = {
  slots: [],
  stores: [],
  visitsDead: false,
  key: '',
  readingKey: 'read',
};

/** The layout of a query's terms, or of terms that `select` picks from the query with layout `within`. */
export function layoutOf(
  world: WorldState,
  terms: readonly unknown[],
  visitsDead: boolean,
  within?: RecordLayout,
): RecordLayout {
  const slots: RecordSlot[] = [];
  const stores: Store[] = [];
  let key = '';
  for (const { term, definition, presence: queried } of recordTermsOf(terms, 'select')) {
    const store = world.storeOf(definition);
    stores.push(store);
    if (!store.hasData) continue;
    const presence = within ? selectedPresence(within, store, term) : queried;
    const slot = new RecordSlot(
      world,
      store,
      presence,
      store.isRelation ? targetFinder(world, store, term) : undefined,
    );
    slots.push(slot);
    key += `${definition.index}${presence}${slot.isDirect ? '' : '?'}`;
  }
  return { slots, stores, visitsDead, key, readingKey: `${key}read` };
}

function selectedPresence(within: RecordLayout, store: Store, term: unknown): Presence {
  if (isPair(term)) return 'optional';
  return within.slots.find((slot) => slot.store === store)?.presence ?? 'optional';
}

function targetFinder(world: WorldState, store: Store, term: unknown): (source: number) => number {
  if (!isPair(term) || term.target === '*') {
    return (source) => store.firstTarget(source);
  }
  if (isConcrete(term)) {
    const id = world.idOf(term.target, term.relation);
    const target = id < 0 ? undefined : world.handleOf(id);
    return () => (target?.[$alive] ? id : NO_ID);
  }
  const terms = termsOf(term.targetQuery);
  return (source) => {
    const { query } = world.queries.view(terms, true);
    const engine = world.running();
    const count = engine.listTargets(store.index, source);
    const targets = engine.list(count);
    for (let i = 0; i < count; i++) {
      if (query.matches(targets[i])) return targets[i];
    }
    return NO_ID;
  };
}
