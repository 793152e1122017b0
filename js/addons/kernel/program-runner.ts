import type { KernelJob } from '../../core/engine/kernel/job.js';
import { CompiledKernel } from '../../core/engine/kernel/kernel.js';
import type { Program } from '../../core/engine/kernel/program.js';
import {
  checkChangeDetection,
  isModifier,
  isPair,
  reportChanges,
  type Changes,
  type Definition,
  type WorldState,
} from '../../core/extension.js';
import { $terms } from '../../core/types/symbols.js';
import { DeferredError } from '../../core/util/deferred-error.js';
import { failure } from '../../core/util/errors.js';
import { Binding } from './binding.js';

/** What only the maker of a program knows. */
export interface FrontEnd {
  /** What a run returns. It is called before any command is applied and any listener runs. */
  results(job: KernelJob, world: WorldState): unknown;
  /** The error for the number that the program gave to `fault`. */
  fault?(number: number, id: number, world: WorldState): Error;
  /** Applies all commands of a run, when one of them needs the wrapper. `KernelJob.commands` has the layout. */
  apply?(world: WorldState, commands: Float64Array): void;
}

const NO_CHANGES: Changes = [];

function hasPair(terms: readonly unknown[]): boolean {
  return terms.some((term) => isPair(term) || (isModifier(term) && hasPair(term[$terms])));
}

/** Runs a program over the matches of some terms, in any number of worlds. */
export class ProgramRunner {
  readonly #termLists: readonly (readonly unknown[])[];
  /** A pair's target may die, or its id be reused, and then the terms name another query. */
  readonly #hasPairs: boolean;
  readonly #program: Program<Definition>;
  readonly #frontEnd: FrontEnd;
  #plain: CompiledKernel | undefined = undefined;
  /** Made only once something follows changes, since it does more work. */
  #flagging: CompiledKernel | undefined = undefined;
  readonly #bindings = new Map<WorldState, Binding>();
  /** How many were current at the last sweep. The next waits until there are twice as many. */
  #keptBindings = 0;
  #latest: Binding | undefined = undefined;
  #isDisposed = false;

  constructor(terms: readonly unknown[], program: Program<Definition>, frontEnd: FrontEnd) {
    this.#termLists = [terms, ...program.queries];
    this.#hasPairs = this.#termLists.some(hasPair);
    this.#program = program;
    this.#frontEnd = frontEnd;
  }

  run(world: WorldState, uniforms: Float64Array, threads: number, changeDetection?: unknown): unknown {
    const mode = checkChangeDetection(changeDetection);
    const latest = this.#latest;
    const binding =
      latest?.world === world && latest.isCurrent && !this.#hasPairs ? latest : this.#bind(world);
    const by = binding.changesBy(mode);
    const kernel =
      by === 'flags'
        ? (this.#flagging ??= new CompiledKernel(this.#program, true))
        : (this.#plain ??= new CompiledKernel(this.#program, false));
    binding.findIndexes();
    const hasLogged = binding.job.run(kernel, uniforms, threads, by === 'copies');
    const result = this.#frontEnd.results(binding.job, world);
    if (by !== undefined || hasLogged)
      this.#conclude(binding, by === 'flags' ? binding.noteChanges(mode) : NO_CHANGES, hasLogged);
    return result;
  }

  describeRun(): { terms: readonly unknown[]; matches: number } {
    // A listener may have reset the world, which frees the job.
    return { terms: this.#termLists[0], matches: this.#latest?.isCurrent ? this.#latest.job.matchCount : 0 };
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#latest = undefined;
    for (const { job } of this.#bindings.values()) job.free();
    this.#bindings.clear();
    this.#plain?.free();
    this.#flagging?.free();
    this.#plain = this.#flagging = undefined;
  }

  /** The entities have written their own records, so those changes are reported whatever else goes wrong. */
  #conclude(binding: Binding, changes: Changes, hasLogged: boolean): void {
    const { world, job } = binding;
    const errors = new DeferredError();
    try {
      if (hasLogged && binding.countOf('fault') > 0) {
        const [site, id] = job.faults();
        throw this.#frontEnd.fault!(this.#program.sites[site].list, id, world);
      }
      if (hasLogged && !binding.applyInEngine()) this.#frontEnd.apply!(world, job.commands().slice());
    } catch (error) {
      errors.fail(error);
    }
    reportChanges(world, changes, errors);
    errors.finish();
  }

  #bind(world: WorldState): Binding {
    if (this.#isDisposed)
      throw failure('this kernel has been disposed, so it cannot be run. Make a new one.');
    world.running();
    const queries = this.#termLists.map((terms) => world.queries.view(terms, true).query);
    const known = this.#bindings.get(world);
    if (known?.isCurrent && known.queries.every((query, i) => query === queries[i]))
      return (this.#latest = known);

    known?.job.free();
    if (this.#bindings.size > 2 * this.#keptBindings) {
      for (const [other, binding] of this.#bindings) if (!binding.isCurrent) this.#bindings.delete(other);
      this.#keptBindings = this.#bindings.size;
    }
    const binding = new Binding(world, queries, this.#program);
    this.#bindings.set(world, binding);
    return (this.#latest = binding);
  }
}
