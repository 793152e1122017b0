import type { Listener } from '../base/attempt.js';
import { batch } from '../base/batch.js';
import { $world } from '../base/symbols.js';
import type { Handle } from '../entity/handle.js';
import type { Entity } from '../entity/types.js';
import { heldStore } from '../operation/read.js';
import type { Relation } from '../relation/types.js';
import type { WorldState } from '../state/world-state.js';
import { asRelation } from '../term/pair.js';
import { definitionOf, type Definition } from '../trait/definition.js';
import { trait } from '../trait/trait.js';
import type { Trait } from '../trait/types.js';
import { OrderedList } from './ordered-list.js';
import { rosterOf, type Roster } from './ordered-roster.js';

declare const $ordered: unique symbol;

/** A trait whose value lists the entities that have its owner as their target. */
export interface OrderedTrait<T extends Trait = Trait> extends Trait<() => OrderedList> {
  /** Carries the type of the relation. It has no value. */
  readonly [$ordered]?: Relation<T>;
}

/** Keeps the lists of one ordered trait in one world up to date. */
class Follower {
  /** A list is made in the midst of an add, when the engine cannot be asked for its sources. */
  private unfilled: Roster[] = [];
  private readonly world: WorldState;
  private readonly relation: Definition;
  private readonly ordered: Definition;

  constructor(world: WorldState, relation: Definition, ordered: Definition) {
    this.world = world;
    this.relation = relation;
    this.ordered = ordered;
  }

  follow(roster: Roster): void {
    this.unfilled.push(roster);
    this.listen();
  }

  listen(): void {
    const lists = this.world.storeOf(this.ordered);
    // A reset drops every listener.
    if (lists.signals.arrivals.has(this.fillAll)) return;
    const pairs = this.world.storeOf(this.relation);
    // Ahead of the users' hooks, so that those find the lists up to date.
    lists.signals.arrivals.addFirst(this.fillAll);
    const admit: Listener = (child, parent) => this.rosterOn(parent!)?.admit(child);
    const dismiss: Listener = (child, parent) => this.rosterOn(parent!)?.dismiss(child);
    batch.ownListeners.add(admit).add(dismiss);
    pairs.signals.arrivals.addFirst(admit);
    pairs.signals.departures.add(dismiss);
    for (const store of [lists, pairs]) store.noteListeners(this.world.engine);
  }

  private readonly fillAll = (): void => {
    for (const roster of this.unfilled) roster.fill();
    this.unfilled = [];
  };

  private rosterOn(parent: Handle): Roster | undefined {
    const roster = rosterOf(heldStore(this.world, parent, this.ordered)?.read(parent.entityId));
    if (roster?.parent !== parent) return undefined;
    roster.fill();
    return roster;
  }
}

/**
 * Defines a trait that keeps the sources of a relation in order. Give it to the target. The list and the pairs
 * follow each other.
 *
 * @example
 * const Children = ordered(ChildOf);
 * const parent = world.spawn(Children);
 * parent.get(Children)!.push(child); // the child now has ChildOf(parent)
 */
export function ordered<T extends Trait>(relation: Relation<T>): OrderedTrait<T> {
  const relationDefinition = asRelation(relation, 'ordered');
  const orderedTrait = trait((): unknown => []) as Trait;
  const definition = definitionOf(orderedTrait)!;
  const followers = new WeakMap<WorldState, Follower>();
  const followerIn = (world: WorldState): Follower => {
    if (!followers.has(world)) followers.set(world, new Follower(world, relationDefinition, definition));
    return followers.get(world)!;
  };
  definition.ordering = { relation: relationDefinition, listen: (world) => followerIn(world).listen() };
  definition.makeFor = (parent) => {
    const world = parent[$world];
    const list = new OrderedList(world.facade, parent as unknown as Entity, relation, orderedTrait);
    followerIn(world).follow(rosterOf(list)!);
    return list;
  };
  return orderedTrait as OrderedTrait<T>;
}
