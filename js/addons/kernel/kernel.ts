import { checkedTerms } from '../../core/extension.js';
import type { Query, QueryParameter } from '../../core/types/query.js';
import { warnOfExtraArguments } from '../../core/util/warn.js';
import { systemFacade } from './facade.js';
import type { Scalar } from './node-types.js';
import { Runner } from './runner.js';
import type {
  Kernel,
  KernelRecords,
  KernelResult,
  KernelRunOptions,
  UniformNodes,
  UniformSchema,
} from './types.js';

const RUN_OPTIONS = ['changeDetection'];

/**
 * Makes a system that runs as SIMD, on one thread or on all. The callback runs once, now, to record what is to
 * be done for each entity that matches the terms. It gets a record of nodes for each term with data, the
 * uniforms and the entity's id, and may return reductions.
 *
 * @example
 * const move = kernel([Position, Velocity, Not(Frozen)], { dt: types.f32() }, ([p, v], { dt }) => {
 *   p.x = p.x.add(v.x.mul(dt));
 * });
 * move.runSync(world, { dt: 1 / 60 });
 */
export function kernel<Terms extends QueryParameter[], Schema extends UniformSchema, const Returned = void>(
  terms: readonly [...Terms] | Query<Terms>,
  uniforms: Schema,
  callback: (records: KernelRecords<Terms>, uniforms: UniformNodes<Schema>, id: Scalar<'plain'>) => Returned,
): Kernel<Schema, KernelResult<Returned>> {
  warnOfExtraArguments('kernel', arguments.length, 3, 'Pass options to each run.');
  const runner = new Runner([...checkedTerms(terms, 'kernel')], uniforms, callback);
  return systemFacade<KernelRunOptions>({
    optionNames: RUN_OPTIONS,
    runOn: (system, world, values, threads, options) =>
      runner.run(system, world, values, threads, options?.changeDetection),
    dispose: () => runner.dispose(),
  }) as never;
}
