import { checkedTerms, letWorkersStart, threadsFor } from '../../core/extension.js';
import type { Query, QueryParameter } from '../../core/types/query.js';
import { checkOptions } from '../../core/util/checks.js';
import { DISPOSE } from '../../core/util/dispose.js';
import { arisingIn } from '../../core/util/errors.js';
import { warnOfExtraArguments } from '../../core/util/warn.js';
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

const SYNC_OPTIONS = ['changeDetection'];
const POOL_OPTIONS = ['changeDetection', 'threads'];
const ONE_OBJECT = 'Put the uniforms in one object, and the options in a second.';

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
  return facadeFor(new Runner([...checkedTerms(terms, 'kernel')], uniforms, callback)) as never;
}

/** The methods are closures, so that they work when passed around without the kernel. */
function facadeFor(runner: Runner): object {
  function runOn(
    caller: 'run' | 'runSync',
    world: unknown,
    values: unknown,
    options: KernelRunOptions | undefined,
  ): unknown {
    try {
      const isSync = caller === 'runSync';
      if (options !== undefined) checkOptions(caller, options, isSync ? SYNC_OPTIONS : POOL_OPTIONS);
      const threads = isSync ? 1 : threadsFor(options?.threads);
      return runner.run(facade, world, values, threads, options?.changeDetection);
    } catch (error) {
      throw arisingIn(facade, error);
    }
  }
  function runSync(world: unknown, values?: unknown, options?: KernelRunOptions): unknown {
    warnOfExtraArguments('runSync', arguments.length, 3, ONE_OBJECT);
    return runOn('runSync', world, values, options);
  }
  async function run(world: unknown, values?: unknown, options?: KernelRunOptions): Promise<unknown> {
    warnOfExtraArguments('run', arguments.length, 3, ONE_OBJECT);
    const result = runOn('run', world, values, options);
    await letWorkersStart();
    return result;
  }
  const dispose = (): void => runner.dispose();
  const facade = { runSync, run, dispose, [DISPOSE]: dispose };
  return facade;
}
