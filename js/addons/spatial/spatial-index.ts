import { MAX_ENTITIES } from '../../core/engine/constants.js';
import type { EngineIndex } from '../../core/engine/spatial/engine-index.js';
import { stateOf } from '../../core/extension.js';
import type { Query, QueryParameter } from '../../core/types/query.js';
import type { Trait } from '../../core/types/trait.js';
import { checkOptions, checkWhole, invalid } from '../../core/util/checks.js';
import { arisingIn, failure } from '../../core/util/errors.js';
import { warnOfExtraArgument } from '../../core/util/warn.js';
import { checkDistance, readPoint } from './arguments.js';
import { IndexDefinition } from './definition.js';
import { definitions } from './registry.js';
import type { SpatialIndex, SpatialIndexOptions } from './types.js';

const NEAREST_OPTIONS = ['count', 'within'];

/**
 * Makes an index that finds the entities of a query by place, in two or three dimensions. It needs no bounds and
 * no tuning, belongs to no world, and serves any number of them.
 *
 * @example
 * const units = spatialIndex([Position, Unit], { at: [Position, 'x', 'z'] });
 * units.update(world);
 * for (const id of units.within(world, [x, z], 5)) health[id] -= 1;
 */
export function spatialIndex<Place extends Trait, Size extends Trait = Trait>(
  terms: readonly QueryParameter[] | Query,
  options: SpatialIndexOptions<Place, Size>,
): SpatialIndex {
  const definition = new IndexDefinition(terms, options);
  const index = Object.freeze(withNamedErrors(facadeFor(definition)));
  definition.facade = index;
  definitions.set(index, definition);
  return index;
}

/** Has the errors of each method give the index's name, once it has one. */
function withNamedErrors(index: SpatialIndex): SpatialIndex {
  for (const [name, method] of Object.entries(index) as [string, (...args: unknown[]) => unknown][]) {
    const named = (...args: unknown[]): unknown => {
      try {
        return method(...args);
      } catch (error) {
        throw arisingIn(index, error);
      }
    };
    Object.assign(index, { [name]: named });
  }
  return index;
}

/**
 * The methods are closures, so that they work when passed around. Each reads its arguments before it looks for
 * the world's index, since a getter among them could reset the world.
 */
function facadeFor(definition: IndexDefinition): SpatialIndex {
  const { dimensions } = definition;
  const [first, second] = [new Float64Array(3), new Float64Array(3)];
  const indexIn = (world: unknown, caller: string): EngineIndex =>
    definition.in(stateOf(world, caller), caller);

  return {
    update(world) {
      definition.update(stateOf(world, "a spatial index's update"));
    },

    within(world, point, radius, extra?: unknown) {
      stateOf(world, 'within');
      warnOfExtraArgument('within', extra, 'Filter the ids that it returns.');
      readPoint('the point of within', point, dimensions, first);
      return indexIn(world, 'within').within(first, checkDistance('the radius of within', radius));
    },

    inBox(world, min, max) {
      stateOf(world, 'inBox');
      readPoint('the min of inBox', min, dimensions, first, true);
      readPoint('the max of inBox', max, dimensions, second, true);
      for (let axis = 0; axis < dimensions; axis++) {
        if (first[axis] <= second[axis]) continue;
        throw failure(
          `element ${axis} of the min of inBox is ${first[axis]}, which is above the max's ${second[axis]}. ` +
            'Pass the lowest corner first, and then the highest.',
          RangeError,
        );
      }
      return indexIn(world, 'inBox').inBox(first, second);
    },

    nearest(world, point, options) {
      stateOf(world, 'nearest');
      if (options !== undefined) checkOptions('nearest', options, NEAREST_OPTIONS);
      const { count = 1, within = Infinity } = options ?? {};
      if (count !== Infinity) checkWhole('the option "count" of nearest', count, 0);
      checkDistance('the option "within" of nearest', within);
      readPoint('the point of nearest', point, dimensions, first);
      return indexIn(world, 'nearest').nearest(first, within, Math.min(count, MAX_ENTITIES));
    },

    raycast(world, origin, direction, maxDistance = Infinity) {
      stateOf(world, 'raycast');
      readPoint('the origin of raycast', origin, dimensions, first);
      readPoint('the direction of raycast', direction, dimensions, second);
      if (second[0] === 0 && second[1] === 0 && second[2] === 0)
        throw failure('the direction of raycast is all zeros. Pass one with a length.', RangeError);
      checkDistance('the maxDistance of raycast', maxDistance);
      return indexIn(world, 'raycast').raycast(first, second, maxDistance);
    },

    pairs(world, other) {
      const state = stateOf(world, 'pairs');
      const others = other === undefined ? definition : definitions.get(other);
      if (others === undefined) throw invalid('the second argument of pairs', 'a spatial index', other);
      if (others.dimensions !== dimensions) {
        throw failure(
          `pairs was asked between an index of ${dimensions} dimensions and one of ${others.dimensions}. ` +
            'Give both the same number of fields.',
          TypeError,
        );
      }
      return definition.in(state, 'pairs').pairs(others.in(state, 'pairs'));
    },
  };
}
