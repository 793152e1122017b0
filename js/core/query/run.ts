import { isQuery, isTerm } from '../define/modifiers.js';
import { isConcrete, isPair, type Pair } from '../define/pair.js';
import { toComponent } from '../define/plain-values.js';
import { NO_ID } from '../engine/constants.js';
import { layoutOf } from '../state/record-layout.js';
import { stateOf, type WorldState } from '../state/world-state.js';
import type { AnyComponent } from '../types/component.js';
import type { EntityRef } from '../types/entity-ref.js';
import type { Query } from '../types/query.js';
import { $alive, $definition } from '../types/symbols.js';
import type { World } from '../types/world.js';
import { describe, failure } from '../util/errors.js';
import { warnOfExtraArgument } from '../util/warn.js';
import { bareResultMaker, toResult, type Result } from './result.js';
import { sourcesOf } from './sources.js';

/** The terms of a call such as `world.query(A, B)` or `world.query(created)`. */
function spreadTerms(args: readonly unknown[]): readonly unknown[] {
  const first = args[0];
  return args.length === 1 && isQuery(first) ? first.parameters : args;
}

/** The terms of an argument of `caller` that is a list or a created query. */
export function listedTerms(query: unknown, caller: string): readonly unknown[] {
  // An empty result would pass for a list of no terms, which every entity matches.
  const isResult = Array.isArray(query) && (query as Partial<Result>).updateEach !== undefined;
  if (Array.isArray(query) && !isResult) return query;
  if (isQuery(query)) return query.parameters;
  throw failure(
    `${caller} was given ${isResult ? "a query's result" : describe(query)} as its query. ` +
      `Pass an array such as [Position], or one from createQuery().`,
    TypeError,
  );
}

/** As `listedTerms`, with each plain value made a component. The list may be the caller's own. */
export function checkedTerms(query: unknown, caller: string): readonly unknown[] {
  const terms = listedTerms(query, caller);
  return terms.every(isTerm) ? terms : terms.map((term) => toComponent(term, caller));
}

/** For a loop over entities that have just matched: tells whether one still does. The world must be running. */
export function matcherFor(world: WorldState, terms: readonly unknown[]): (entity: EntityRef) => boolean {
  const engine = world.running();
  const { addVersion, removeVersion } = engine;
  let { query } = world.queries.view(terms);
  return (entity) => {
    if (engine.removeVersion === removeVersion && engine.addVersion === addVersion) return true;
    if (!entity[$alive]) return false;
    // A query is dropped when a target that it names dies.
    if (query.index < 0) ({ query } = world.queries.view(terms));
    return engine.matches(query.index, entity.entityId);
  };
}

/** A lone pair is answered straight from the graph, so that walking a hierarchy makes no query per parent. */
function lonePair(terms: readonly unknown[]): Pair | undefined {
  const first = terms[0];
  return terms.length === 1 && isPair(first) && isConcrete(first) ? first : undefined;
}

/** `world.query`. */
export function queryEntities(world: WorldState, args: readonly unknown[]): Result {
  const terms = spreadTerms(args);
  const pair = lonePair(terms);
  if (pair === undefined) {
    const view = world.queries.view(terms);
    return toResult(world, view.query.findHandles(), view.layout);
  }
  const sources = sourcesOf(world, pair);
  if (pair.relation[$definition].storage.kind === 'tag') return bareResultMaker.of(world)(sources);
  return toResult(world, sources, layoutOf(world, terms, false));
}

/** `world.queryFirst`. */
export function queryFirst(world: WorldState, args: readonly unknown[]): EntityRef | undefined {
  const terms = spreadTerms(args);
  const pair = lonePair(terms);
  if (pair === undefined) return world.queries.view(terms).query.findFirst();
  const { index } = world.storeOf(pair.relation[$definition]);
  const target = world.idOf(pair.target, pair.relation);
  const first = target < 0 ? NO_ID : world.engine!.firstVisibleSource(index, target);
  return first === NO_ID ? undefined : world.handleOf(first);
}

/**
 * The ids of the entities that match, in ascending order. It makes no handles, so it is the fastest way to
 * loop. Later changes to the world leave the array as it is. The same one is returned for as long as the result
 * stays the same, or until you sort or reverse it; copy it before you write to it by index. Any value is a
 * component here, as in `addEntity`.
 *
 * @example
 * const { x } = getStore(world, Position);
 * for (const id of query(world, [Position, Not(Frozen)])) x[id] += 1;
 */
export function query(world: World, terms: readonly AnyComponent[] | Query): Uint32Array;
export function query(world: World, terms: unknown, extra?: unknown): Uint32Array {
  warnOfExtraArgument('query', extra, 'Put every term in the one array.');
  const state = stateOf(world, 'query');
  return state.queries.view(checkedTerms(terms, 'query'), true).query.findIds();
}
