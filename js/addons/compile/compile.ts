import { Event } from '../../core/engine/constants.js';
import type { KernelJob } from '../../core/engine/kernel/job.js';
import { checkedTerms, isModifier, recordTermsOf, stateOf, type RecordTerm } from '../../core/extension.js';
import type { Query, QueryParameter } from '../../core/types/query.js';
import { $terms, $tracker } from '../../core/types/symbols.js';
import { checkOptions, checkWhole, invalid } from '../../core/util/checks.js';
import { checkCallback, failure } from '../../core/util/errors.js';
import { warnOfExtraArguments, warnOnce } from '../../core/util/warn.js';
import { systemFacade } from '../kernel/facade.js';
import { observedRun, type SystemRunner as Runner } from '../kernel/observed-run.js';
import { ProgramRunner } from '../kernel/program-runner.js';
import type { IndexDefinition } from '../spatial/definition.js';
import { applyCommands, decodeCommands } from './commands.js';
import { runFailure } from './faults.js';
import { checkInputs, Inputs } from './inputs/inputs.js';
import { JavaScriptRunner, type Callback } from './javascript/runner.js';
import { NotCompilable } from './source.js';
import { entityRows, translate, type Translation } from './translate/translate.js';
import type {
  CompiledSystem,
  CompileOptions,
  InputsInside,
  SystemEntity,
  SystemRecords,
  SystemResult,
  SystemRunOptions,
  SystemUniforms,
  SystemWorld,
} from './types.js';

const RUN_OPTIONS = ['changeDetection', 'seed'];

/**
 * Compiles the callback that you would give to `updateEach` to SIMD, on one thread or on all. It reads the
 * callback's source, so all that the callback uses must come through `inputs`, under the same names.
 *
 * @param terms An array of query terms, or a query from `createQuery`.
 * @param inputs Uniforms from `types`, constants, tables, traits, helpers and collectors.
 * @param callback Gets an entity's records, the inputs, the entity and the world.
 *
 * @example
 * const fall = compile([Body], { dt: types.f32(), Lost }, ([body], { dt, Lost }, self) => {
 *   body.y -= body.speed * dt;
 *   if (body.y < 0) self.add(Lost);
 * });
 * fall.runSync(world, { dt: 1 / 60 });
 */
export function compile<Terms extends QueryParameter[], Given extends object>(
  terms: readonly [...Terms] | Query<Terms>,
  inputs: Given,
  callback: (
    records: SystemRecords<Terms>,
    inputs: InputsInside<Given>,
    self: SystemEntity,
    world: SystemWorld,
  ) => unknown,
  options: CompileOptions = {},
): CompiledSystem<SystemUniforms<Given>, SystemResult<Given>> {
  warnOfExtraArguments('compile', arguments.length, 4);
  const query = [...checkedTerms(terms, 'compile')];
  const records = recordsOf(query);
  const own = new Inputs('compile', checkInputs('compile', inputs));
  checkCallback(callback, 'compile');
  checkOptions('compile', options, ['mode', 'precision']);
  const mode = checkChoice('mode', options.mode, ['auto', 'compiled', 'javascript']);
  const precision = checkChoice('precision', options.precision, ['f32', 'f64']);

  // Also for mode 'javascript', so that a mistake throws in every mode.
  let reason = "its mode is 'javascript'. Leave that option out to compile it.";
  try {
    const translated = (trustsIndexes: boolean) =>
      translate(entityRows(query, records), own, callback, { precision, hasWorld: true, trustsIndexes });
    const translation = translated(false);
    if (mode !== 'javascript') {
      const indexes = translation.program.searches as IndexDefinition[];
      const runner = compiledRunner(query, translation);
      if (indexes.length === 0) return facadeFor(runner, own, undefined) as never;
      return facadeFor(
        byIndexes(indexes, compiledRunner(query, translated(true)), runner),
        own,
        undefined,
      ) as never;
    }
  } catch (error) {
    if (!(error instanceof NotCompilable)) throw error;
    if (mode === 'compiled') throw failure(`this system cannot be compiled: ${error.message}`, TypeError);
    if (mode === 'auto')
      warnOnce(`a system runs as JavaScript, which is far slower: ${(reason = error.message)}`);
  }
  return facadeFor(new JavaScriptRunner(query, records, own, callback as Callback), own, reason) as never;
}

/** The first choice is the default. */
function checkChoice<Choice extends string>(
  name: string,
  given: unknown,
  choices: readonly Choice[],
): Choice {
  if (given === undefined || choices.includes(given as Choice))
    return (given as Choice | undefined) ?? choices[0];
  throw invalid(`option "${name}" of compile`, choices.map((choice) => `'${choice}'`).join(' or '), given);
}

function hasRemoved(term: unknown): boolean {
  return isModifier(term) && (term[$tracker]?.event === Event.removed || term[$terms].some(hasRemoved));
}

function recordsOf(terms: readonly unknown[]): RecordTerm[] {
  const records = recordTermsOf(terms, 'compile').filter(
    ({ definition }) => definition.storage.kind !== 'tag',
  );
  if (records.some(({ presence }) => presence === 'required') || !terms.some(hasRemoved)) return records;
  throw failure(
    'a system with Removed would match destroyed entities. List a trait with fields beside it, as in ' +
      '[Position, Removed(Frozen)].',
    TypeError,
  );
}

function compiledRunner(terms: readonly unknown[], translation: Translation): Runner {
  const { program, results, faults, sites } = translation;
  const resultsOf = (job: KernelJob) => Object.fromEntries(results.map(([name, read]) => [name, read(job)]));
  return new ProgramRunner(terms, program, {
    results: results.length > 0 ? resultsOf : () => undefined,
    fault: (number, id) => runFailure(id, faults[number]),
    apply: (world, log) => applyCommands(world, decodeCommands(world, log, sites)),
  });
}

/** An entity may lose a component after an index's update. That is rare, so only a second program asks. */
function byIndexes(indexes: readonly IndexDefinition[], trusting: Runner, asking: Runner): Runner {
  let latest = trusting;
  return {
    run(world, uniforms, threads, changeDetection) {
      const areIntact = indexes.every((index) => index.in(world, 'a system').isIntact());
      latest = areIntact ? trusting : asking;
      return latest.run(world, uniforms, threads, changeDetection);
    },
    describeRun: () => latest.describeRun(),
    dispose: () => [trusting, asking].forEach((runner) => runner.dispose()),
  };
}

function facadeFor(runner: Runner, { uniforms }: Inputs, reason: string | undefined): object {
  const numbers = new Float64Array(uniforms.count + 1);
  const nextSeed = Uint32Array.of(Math.random() * 2 ** 32);
  let isDisposed = false;

  return systemFacade<SystemRunOptions>({
    optionNames: RUN_OPTIONS,
    properties: { isCompiled: reason === undefined, reason },
    runOn(system, world, values, threads, options) {
      if (isDisposed) throw failure('this system has been disposed, so it cannot be run. Compile a new one.');
      const state = stateOf(world, "a system's run");
      uniforms.write(values, numbers, state);
      const seed = options?.seed;
      numbers[uniforms.count] =
        seed === undefined ? nextSeed[0]++ : checkWhole('option "seed"', seed, 0, 2 ** 32 - 1);
      return observedRun(system, runner, state, numbers, threads, options?.changeDetection);
    },
    dispose() {
      isDisposed = true;
      runner.dispose();
    },
  });
}
