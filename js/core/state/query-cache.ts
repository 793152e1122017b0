import { definitionOf } from '../define/definition.js';
import { ANY_PAIR_ID, isModifier, termsOf } from '../define/modifiers.js';
import { isPair, notATrait, type Pair } from '../define/pair.js';
import { ID_FLAG } from '../engine/constants.js';
import { cleanupsOf, type EntityRef } from '../types/entity-ref.js';
import { $alive, $definition, $looseTerm, $terms } from '../types/symbols.js';
import { failure } from '../util/errors.js';
import { withEvent, type PendingEvent } from './event-channel.js';
import { LiveQuery } from './live-query.js';
import { QueryTree } from './query-tree.js';
import { layoutOf, type RecordLayout } from './record-layout.js';
import type { WorldState } from './world-state.js';

/** A query with its terms in one order, which decides the order of its records. */
export interface CachedQuery {
  readonly query: LiveQuery;
  readonly layout: RecordLayout;
}

// A step in the trie is a definition's index, one of these, or FIRST_MODIFIER minus a modifier's id.
// After PAIR and the relation comes the target's id, or -1 for a dead one.
const PAIR = -2;
const WILDCARD = -3;
const TARGET_QUERY = -4;
const CLOSE = -5;
const FIRST_MODIFIER = -6;

/** Terms are looked up a number at a time, so that finding a known query builds no string. */
class TrieNode {
  view: CachedQuery | undefined = undefined;
  private children: Map<number, TrieNode> | undefined = undefined;
  private readonly parent: TrieNode | undefined;
  private readonly step: number;

  constructor(parent: TrieNode | undefined, step: number) {
    this.parent = parent;
    this.step = step;
  }

  child(step: number): TrieNode {
    let child = this.children?.get(step);
    if (child === undefined) (this.children ??= new Map()).set(step, (child = new TrieNode(this, step)));
    return child;
  }

  prune(): void {
    if (this.view !== undefined || this.children?.size || this.parent === undefined) return;
    this.parent.children!.delete(this.step);
    this.parent.prune();
  }
}

// A query that outlives a target keeps its place for as long as somebody can still name that target.
const outlivingQueries = new FinalizationRegistry<() => void>((release) => release());

/** One world's queries, until its next reset. A query goes when a target or a tracker that it names does. */
export class QueryCache {
  /** How many queries have listeners. */
  observed = 0;
  /** How many queries have a `Removed`. */
  trackingRemovals = 0;
  private readonly world: WorldState;
  private readonly root = new TrieNode(undefined, 0);
  private readonly byKey = new Map<string, LiveQuery>();
  private readonly byIndex: (LiveQuery | undefined)[] = [];
  private readonly dropsByTracker = new Map<number, Set<() => void>>();
  private hasMetDeadTarget = false;

  constructor(world: WorldState) {
    this.world = world;
  }

  /** `isLoose` lets modifiers hold what only `query` takes. */
  view(terms: readonly unknown[], isLoose = false): CachedQuery {
    this.hasMetDeadTarget = false;
    const node = this.descend(this.root, terms, isLoose);
    const view = node.view ?? this.createView(node, terms);
    if (!this.hasMetDeadTarget || !view.query.tree.outlivesTargets) return view;
    const outliving = this.byKey.get(new QueryTree(this.world, terms).key);
    return outliving === undefined ? view : { query: outliving, layout: view.layout };
  }

  private stepOfTarget({ target, relation }: Pair): number {
    const id = this.world.idOf(target, relation);
    if (id < 0) this.hasMetDeadTarget = true;
    return id;
  }

  private descend(from: TrieNode, terms: readonly unknown[], isLoose: boolean): TrieNode {
    let node = from;
    for (let i = 0; i < terms.length; i++) {
      const term = terms[i];
      const definition = definitionOf(term);
      if (definition !== undefined) {
        node = node.child(definition.claimIndex());
      } else if (isModifier(term)) {
        if (!isLoose && term[$looseTerm] !== undefined) throw tooLoose(term[$looseTerm]);
        node = node.child(FIRST_MODIFIER - term.id);
        // It stands for the relations in use, so each new one makes it another query.
        if (term.id === ANY_PAIR_ID) node = node.child(this.world.relations.length);
        node = this.descend(node, term[$terms], isLoose).child(CLOSE);
      } else if (isPair(term)) {
        const { target } = term;
        node = node.child(PAIR).child(term.relation[$definition].index);
        if (target === '*') node = node.child(WILDCARD);
        else if (target !== undefined) node = node.child(this.stepOfTarget(term));
        else node = this.descend(node.child(TARGET_QUERY), termsOf(term.targetQuery), isLoose).child(CLOSE);
      } else {
        throw notATrait(term, 'a query');
      }
    }
    return node;
  }

  private createView(node: TrieNode, terms: readonly unknown[]): CachedQuery {
    const tree = new QueryTree(this.world, terms);
    const layout = layoutOf(this.world, terms, tree.removedStores !== undefined);
    const query = this.byKey.get(tree.key) ?? new LiveQuery(this.world, tree);
    this.attach(query);
    this.byKey.set(tree.key, query);
    query.views++;
    this.dropWithWhatItNames(node, query, tree.takeTargets());
    return (node.view = { query, layout });
  }

  private dropWithWhatItNames(node: TrieNode, query: LiveQuery, targets: readonly EntityRef[]): void {
    const { trackerIds, outlivesTargets } = query.tree;
    const lists = targets.map((target) => cleanupsOf(target));
    for (const id of trackerIds) {
      if (!this.dropsByTracker.has(id)) this.dropsByTracker.set(id, new Set());
      lists.push(this.dropsByTracker.get(id)!);
    }
    const drop = (): void => {
      for (const list of lists) list.delete(drop);
      node.view = undefined;
      node.prune();
      const dead = outlivesTargets ? targets.find((target) => !target[$alive]) : undefined;
      if (dead === undefined) this.releaseView(query);
      else outlivingQueries.register(dead, this.releaseView.bind(this, query));
    };
    for (const list of lists) list.add(drop);
  }

  private releaseView(query: LiveQuery): void {
    query.views--;
    this.releaseIfUnused(query);
  }

  forgetTracker(id: number): void {
    for (const drop of this.dropsByTracker.get(id) ?? []) drop();
    this.dropsByTracker.delete(id);
  }

  private attach(query: LiveQuery): void {
    const { engine } = this.world;
    if (engine === undefined || query.index >= 0) return;
    query.index = engine.createQuery(query.tree.encode());
    this.byIndex[query.index] = query;
    if (query.tree.removedStores) this.trackingRemovals++;
  }

  /** Puts into the engine the queries that were made while the world was not running. */
  attachAll(): void {
    for (const query of this.byKey.values()) {
      this.attach(query);
      this.syncListeners(query);
    }
  }

  /** Call after a listener comes or goes. */
  syncListeners(query: LiveQuery): void {
    const isObserved = query.channel.hasListeners;
    if (query.index < 0 || query.isObserved === isObserved) return;
    if (isObserved) this.world.running().observe(query.index);
    else this.world.running().unobserve(query.index);
    query.isObserved = isObserved;
    this.observed += isObserved ? 1 : -1;
    this.releaseIfUnused(query);
  }

  private releaseIfUnused(query: LiveQuery): void {
    if (query.views > 0 || query.isObserved || query.index < 0) return;
    this.world.running().destroyQuery(query.index);
    this.byKey.delete(query.tree.key);
    this.byIndex[query.index] = undefined;
    query.index = -1;
    if (query.tree.removedStores) this.trackingRemovals--;
  }

  /** Forgets the queries, which the engine is about to drop. */
  abandon(): void {
    for (const query of this.byKey.values()) {
      query.index = -1;
      query.channel.clear();
    }
  }

  /** Before `count` spawns: gives the `Removed` queries the entities whose ids those spawns will take. */
  retainRemovedBeforeReuse(count: number): void {
    const engine = this.world.running();
    const words = engine.reportBeforeReuse(count) * 2;
    if (words === 0) return;
    const list = engine.list(words);
    for (let i = 0; i < words; i += 2) this.byIndex[list[i]]!.retainRemoved(this.world.handleOf(list[i + 1]));
  }

  /** Appends an event for each entity that has entered or left an observed query, and for each touched subscription. */
  withTransitions(earlier: PendingEvent[] | undefined): PendingEvent[] | undefined {
    const engine = this.world.running();
    let events = earlier;
    for (let isFull = true; isFull;) {
      const words = engine.listTransitions() * 2;
      const list = engine.list(words);
      for (let i = 0; i < words; i += 2) {
        const id = list[i + 1] & ~ID_FLAG;
        const isSubscription = list[i] < 0;
        const channel = isSubscription
          ? this.world.storesByComponent[list[i] & ~ID_FLAG].subscriptions.get(id)!
          : this.byIndex[list[i]]!.channel;
        const isAdd = isSubscription || list[i + 1] < 0;
        events = withEvent(events, channel.post(id, this.world.handleOf(id), undefined, isAdd));
      }
      isFull = words + 2 > list.length;
    }
    return events;
  }
}

function tooLoose(term: string): Error {
  return failure(
    `a query was given ${term} where only query(world, [...]) takes it. Use that, or pass a trait.`,
    TypeError,
  );
}
