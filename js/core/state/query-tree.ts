import { definitionOf, type Definition } from '../define/definition.js';
import {
  ANY_PAIR_ID,
  EVEN_EXCLUDED,
  HIERARCHY_ID,
  isModifier,
  NOT_ID,
  TARGETS_ID,
  termsOf,
  type Tracker,
} from '../define/modifiers.js';
import type { Pair } from '../define/pair.js';
import { IsExcluded } from '../define/trait.js';
import { Event, Op, TERM_WORDS } from '../engine/constants.js';
import { isEntityRef, type EntityRef } from '../types/entity-ref.js';
import { $definition, $terms, $tracker } from '../types/symbols.js';
import { failure } from '../util/errors.js';
import { WorldResource } from './resource.js';
import type { Store } from './store.js';
import type { WorldState } from './world-state.js';

interface Node {
  readonly op: number;
  readonly store: Store | undefined;
  /** A pair's target, or the tick that a tracking term starts from. */
  readonly operand: number;
  readonly children: readonly Node[];
  readonly key: string;
}

/** The tick at which each tracker was made. One that is older than the world sees it from the start. */
export const trackerStarts = new WorldResource(() => new WeakMap<Tracker, number>());

/** Checked terms, as the tree that cpp/ecs/query.hpp describes. It holds no tracker, so one can be collected. */
export class QueryTree {
  /** The same for the same terms in any order, which therefore share their place in tracking. */
  readonly key: string;
  readonly trackerIds: number[] = [];
  /** The stores with data that a `Removed` names, or nothing if there is no `Removed`. */
  removedStores: Store[] | undefined = undefined;
  /** Whether it has a place in tracking to keep, and can still match once one of its targets has died. */
  readonly outlivesTargets: boolean;
  /** The relation of its `Hierarchy`. */
  hierarchy: Store | undefined = undefined;
  private readonly targets: EntityRef[] = [];
  private hasOptionalTarget = false;
  private readonly world: WorldState;
  private readonly root: Node;

  constructor(world: WorldState, terms: readonly unknown[]) {
    this.world = world;
    this.root = node(Op.all, this.visible(terms, 0));
    this.key = `${this.root.key}${this.hierarchy?.definition.index ?? ''}`;
    this.outlivesTargets = this.hasOptionalTarget && this.trackerIds.length > 0;
  }

  /** Hands over the living entities that pairs name, so as not to keep them from being collected. */
  takeTargets(): EntityRef[] {
    return this.targets.splice(0);
  }

  /** The words that the engine reads. The world must be running. */
  encode(): number[] {
    const words: number[] = [];
    const write = ({ op, store, operand, children }: Node): void => {
      const start = words.length;
      words.push(op, 0, store?.index ?? 0, operand % 2 ** 32, Math.floor(operand / 2 ** 32));
      children.forEach(write);
      words[start + 1] = words.length / TERM_WORDS;
    };
    write(this.root);
    return words;
  }

  private visible(terms: readonly unknown[], depth: number): Node[] {
    if (terms.at(-1) === EVEN_EXCLUDED) return this.parseAll(terms, depth);
    return [...this.parseAll(terms, depth), node(Op.none, this.parseAll([IsExcluded], 0))];
  }

  private parseAll(terms: readonly unknown[], depth: number): Node[] {
    // Tracking terms are joined by "and" at the top, and Not(A, B) is Not(A) and Not(B), so both are spread.
    return terms.flatMap((term) => {
      const parsed = this.parse(term, depth);
      if (depth > 0) return parsed;
      if (parsed.op === Op.none) return parsed.children.map((child) => node(Op.none, [child]));
      return parsed.op === Op.all ? parsed.children : parsed;
    });
  }

  private parse(term: unknown, depth: number): Node {
    const definition = definitionOf(term);
    if (definition !== undefined) return this.leaf(Op.has, definition);
    if (!isModifier(term)) return this.parsePair(term as Pair, depth);

    const [first] = term[$terms];
    if (term.id === HIERARCHY_ID) return this.parseHierarchy(definitionOf(first)!, depth);
    if (term.id === TARGETS_ID) return this.leaf(Op.isTarget, definitionOf(first)!);
    if (term.id === ANY_PAIR_ID) {
      const { target } = first as Pair;
      return node(
        Op.any,
        this.world.relations.map(({ definition: relation }) => this.parseTarget(relation, target, depth)),
      );
    }
    // As in koota, `Or(...filters)` with no filters rules nothing out.
    if (term[$terms].length === 0) return node(Op.all, []);
    const tracker = term[$tracker];
    if (tracker === undefined) {
      return node(term.id === NOT_ID ? Op.none : Op.any, this.parseAll(term[$terms], depth + 1));
    }
    const since = trackerStarts.of(this.world).get(tracker) ?? 0;
    const leaves = term[$terms].map((tracked) =>
      this.leaf(Op.added + tracker.event, definitionOf(tracked)!, since, tracker.id),
    );
    this.trackerIds.push(tracker.id);
    if (tracker.event === Event.removed) {
      (this.removedStores ??= []).push(...leaves.map((leaf) => leaf.store!).filter((store) => store.hasData));
    }
    return node(Op.all, leaves);
  }

  private parseHierarchy(relation: Definition, depth: number): Node {
    if (depth > 0 || this.hierarchy !== undefined) {
      throw failure(
        'Hierarchy orders a whole query, so it cannot be nested or repeated. List it once, at the top.',
        TypeError,
      );
    }
    this.hierarchy = this.world.storeOf(relation);
    // Always true, but it makes the query's version follow the relation.
    return node(Op.any, [node(Op.all, []), this.leaf(Op.has, relation)]);
  }

  private parsePair({ relation, target, targetQuery }: Pair, depth: number): Node {
    const definition = relation[$definition];
    if (target === '*') return this.leaf(Op.has, definition);
    if (target === undefined) {
      return node(
        Op.pairWhere,
        this.visible(termsOf(targetQuery), depth + 1),
        this.world.storeOf(definition),
      );
    }
    return this.parseTarget(definition, target, depth);
  }

  private parseTarget(definition: Definition, target: unknown, depth: number): Node {
    const id = this.world.idOf(target, definition.held as object);
    const handle = id < 0 ? target : this.world.handleOf(id);
    const leaf = this.leaf(
      Op.pair,
      definition,
      id,
      isEntityRef(handle) ? handle[Symbol.toPrimitive]('default') : '',
    );
    this.hasOptionalTarget ||= depth > 0;
    // A dead target matches nothing, under the key that it had in life.
    if (id < 0) return { ...node(Op.any, []), key: leaf.key };
    this.targets.push(handle as EntityRef);
    return leaf;
  }

  private leaf(op: number, definition: Definition, operand = 0, identity: number | string = ''): Node {
    const store = this.world.storeOf(definition);
    return { op, store, operand, children: [], key: `${op}.${definition.index}.${identity}` };
  }
}

function node(op: number, children: readonly Node[], store?: Store): Node {
  const keys = children.map((child) => child.key).sort((a, b) => (a < b ? -1 : a > b ? 1 : 0));
  return { op, store, operand: 0, children, key: `${op}.${store?.definition.index ?? ''}(${keys.join()})` };
}
