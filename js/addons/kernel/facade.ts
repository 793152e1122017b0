import { letWorkersStart, threadsFor } from '../../core/extension.js';
import { checkOptions } from '../../core/util/checks.js';
import { DISPOSE } from '../../core/util/dispose.js';
import { arisingIn } from '../../core/util/errors.js';
import { warnOfExtraArguments } from '../../core/util/warn.js';

const ONE_OBJECT = 'Put the uniforms in one object, and the options in a second.';

/** What a recorded kernel and a compiled system each do in their own way. */
interface SystemParts<Options> {
  /** The options of `runSync`. `run` also takes `threads`. */
  readonly optionNames: readonly string[];
  /** Properties to put beside the methods. */
  readonly properties?: object;
  /** `system` is the object that users hold. */
  readonly runOn: (
    system: object,
    world: unknown,
    values: unknown,
    threads: number,
    options?: Options,
  ) => unknown;
  readonly dispose: () => void;
}

/** Makes the object that users hold. The methods are closures, so that they work when passed around without it. */
export function systemFacade<Options extends { readonly threads?: number | undefined }>(
  parts: SystemParts<Options>,
): object {
  const { optionNames, properties, runOn, dispose } = parts;
  const poolOptionNames = [...optionNames, 'threads'];

  function checkedRun(
    caller: 'run' | 'runSync',
    world: unknown,
    values: unknown,
    options?: Options,
  ): unknown {
    try {
      const isSync = caller === 'runSync';
      if (options !== undefined) checkOptions(caller, options, isSync ? optionNames : poolOptionNames);
      return runOn(facade, world, values, isSync ? 1 : threadsFor(options?.threads), options);
    } catch (error) {
      throw arisingIn(facade, error);
    }
  }
  function runSync(world: unknown, values?: unknown, options?: Options): unknown {
    warnOfExtraArguments('runSync', arguments.length, 3, ONE_OBJECT);
    return checkedRun('runSync', world, values, options);
  }
  async function run(world: unknown, values?: unknown, options?: Options): Promise<unknown> {
    warnOfExtraArguments('run', arguments.length, 3, ONE_OBJECT);
    const result = checkedRun('run', world, values, options);
    await letWorkersStart();
    return result;
  }
  const facade = { ...properties, runSync, run, dispose, [DISPOSE]: dispose };
  return facade;
}
