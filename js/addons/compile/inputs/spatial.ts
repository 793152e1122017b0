import { Element, SearchGoal } from '../../../core/engine/constants.js';
import type { Definition } from '../../../core/extension.js';
import { describe, failure } from '../../../core/util/errors.js';
import type { IndexDefinition } from '../../spatial/definition.js';
import { definitions } from '../../spatial/registry.js';
import { fieldTypesOf } from '../fields.js';
import type { JavaScriptRun } from '../javascript/run.js';
import { NotCompilable, quote } from '../source.js';
import { isTruthy } from '../translate/conditions.js';
import { translateLoop } from '../translate/loops.js';
import { spread, withUnit } from '../translate/members.js';
import { either } from '../translate/merge.js';
import { toNumber } from '../translate/numbers.js';
import { constant, TRUE, type Term } from '../translate/tape.js';
import type { Translator } from '../translate/translator.js';
import { entityOf, literal, UNDEFINED, type Builtin, type Value } from '../translate/values.js';
import type { InputKind } from './input.js';

const pointAdvice = ({ dimensions }: IndexDefinition): string =>
  `Pass an array of ${dimensions} numbers, as many as the index has fields.`;
const RADIUS_ADVICE = 'Pass a distance after the point, or Infinity.';
const ACCEPT_ADVICE = 'Pass a function from an entity to whether it will do, or nothing.';

/** The centre and then the radius. */
function sphereOf(t: Translator, index: IndexDefinition, point: Value = UNDEFINED, radius: Value): Term[] {
  const isNoList = point.kind === 'number' || point.kind === 'nullish' || point.kind === 'entity';
  const centre = isNoList ? [] : spread(t, point);
  if (centre.length !== index.dimensions) t.mistake(`gives a spatial index no point. ${pointAdvice(index)}`);
  if (radius === UNDEFINED || radius.kind === 'object' || radius.kind === 'closure')
    t.mistake(`gives a spatial index no radius. ${RADIUS_ADVICE}`);
  const { definition, column } = index.sources[0];
  const { unit } = fieldTypesOf(definition)[column];
  return [...centre, radius].map((value) => toNumber(t, withUnit(t, value, unit)).term);
}

function heldBy(t: Translator, index: IndexDefinition): readonly Definition[] {
  return t.options.trustsIndexes ? index.required : [];
}

function beginSearch(t: Translator, index: IndexDefinition, sphere: Term[], goal: SearchGoal) {
  let id: Term['built'];
  const region = t.tape.effect(sphere, (builder, ...numbers) => {
    const search = builder.beginSearch(index, numbers, goal);
    id = search.id;
    return search.region;
  });
  return {
    region,
    item: entityOf(
      t.tape.value(Element.f64, [], () => id, 0),
      heldBy(t, index),
    ),
  };
}

function within(
  t: Translator,
  index: IndexDefinition,
  [point, radius = UNDEFINED, extra]: readonly Value[],
): Builtin {
  const sphere = sphereOf(t, index, point, radius);
  if (extra) t.mistake('gives `within` a third argument. Test each entity in the loop.');
  const iterate = () => beginSearch(t, index, sphere, SearchGoal.within);
  return {
    kind: 'builtin',
    name: 'the result of `within`, which is for a `for...of`',
    isLocal: true,
    iterate,
  };
}

function nearest(
  t: Translator,
  index: IndexDefinition,
  [point, radius = UNDEFINED, accept = UNDEFINED]: readonly Value[],
): Value {
  const { tape, node } = t;
  const sphere = sphereOf(t, index, point, radius === UNDEFINED ? literal(Infinity) : radius);
  let region!: Term;
  const source: Builtin = {
    kind: 'builtin',
    name: 'a search',
    iterate() {
      const goal = accept === UNDEFINED ? SearchGoal.nearestOfAll : SearchGoal.nearestAccepted;
      const search = beginSearch(t, index, sphere, goal);
      region = search.region;
      return search;
    },
  };
  const ask = (_leave: unknown, item: Value): void => {
    const isAccepted = accept === UNDEFINED ? TRUE : isTruthy(t, t.call(accept, [item]));
    tape.effect([region, isAccepted], (builder, search, condition) => builder.accept(search, condition));
  };
  t.flow.labelled((exit) => translateLoop(t, exit, { source, round: ask }));
  const answerOf: Term['build'] = (builder, search) => {
    const answer = builder.nearest(search);
    if (answer) return answer;
    throw new NotCompilable(
      `${quote(node)} has a test that changes something or draws a random number, but the engine asks it about ` +
        'entities in an order of its own. Do that with the entity that `nearest` returns.',
    );
  };
  // It counts as an effect, so that the test is checked even if nothing reads the answer.
  const id = tape.value(Element.f64, [region], answerOf, Infinity);
  return either(tape, tape.apply('lessOrEqual', constant(0), id), entityOf(id, heldBy(t, index)), UNDEFINED);
}

function inJavaScript(index: IndexDefinition, run: JavaScriptRun): object {
  const engineIndex = index.in(run.world, 'a system');
  const entityWith = (id: number): object => run.entityWithId(id)!;

  /** Nothing is near a point that is not finite, or within a radius that is negative or NaN. */
  function centreOf(point: unknown, radius: unknown): Float64Array | undefined {
    const numbers = point as ArrayLike<unknown> | null | undefined;
    if (typeof point !== 'object' || numbers?.length !== index.dimensions)
      throw failure(
        `a spatial index was given ${describe(point)} as its point. ${pointAdvice(index)}`,
        TypeError,
      );
    const centre = new Float64Array(3);
    centre.set(Array.from(numbers, Number));
    return Number(radius) >= 0 && centre.every(Number.isFinite) ? centre : undefined;
  }

  return Object.freeze({
    within(point: unknown, radius: unknown): object[] {
      const centre = centreOf(point, radius);
      return centre ? Array.from(engineIndex.inSlotOrder(centre, Number(radius)), entityWith) : [];
    },
    nearest(point: unknown, radius: unknown = Infinity, accept: unknown = () => true): object | undefined {
      if (typeof accept !== 'function')
        throw failure(`nearest was given ${describe(accept)} as its test. ${ACCEPT_ADVICE}`, TypeError);
      const centre = centreOf(point, radius);
      for (let asked = 0, wanted = 4; centre; wanted = Math.min(4 * wanted, 2 ** 30)) {
        const ids = engineIndex.nearest(centre, Number(radius), wanted);
        for (; asked < ids.length; asked++) {
          const entity = entityWith(ids[asked]);
          if ((accept as (entity: object) => unknown)(entity)) return entity;
        }
        if (ids.length < wanted) break;
      }
      return undefined;
    },
  });
}

export const spatialInput: InputKind = (value) => {
  const index = definitions.get(value as object);
  if (!index) return undefined;
  return {
    translate(t) {
      const method = (call: Builtin['call']): Builtin => ({ kind: 'builtin', name: 'a method', call });
      const methods = new Map([
        ['within', method((args) => within(t, index, args))],
        ['nearest', method((args) => nearest(t, index, args))],
      ]);
      const member = (name: string): Value => {
        if (!t.options.hasWorld) t.mistake('asks a spatial index, but particles have no world. Use a table.');
        return (
          methods.get(name) ??
          t.mistake('is not among the methods that a spatial index has in a system: within, nearest.')
        );
      };
      return { kind: 'builtin', name: 'a spatial index', member };
    },
    inJavaScript: (run) => inJavaScript(index, run),
  };
};
