import { randomAt } from '../../../core/engine/kernel/reference.js';
import {
  checkChangeDetection,
  reportChanges,
  type RecordTerm,
  type WorldState,
} from '../../../core/extension.js';
import type { EntityRef } from '../../../core/types/entity-ref.js';
import type { Trait } from '../../../core/types/trait.js';
import { DeferredError } from '../../../core/util/deferred-error.js';
import { describe } from '../../../core/util/errors.js';
import { applyCommands } from '../commands.js';
import { runFailure } from '../faults.js';
import type { Inputs } from '../inputs/inputs.js';
import { pendingValue, snapshot, writeAll, type PendingWrite } from './records.js';
import { JavaScriptRun } from './run.js';

export type Callback = (records: unknown[], inputs: object, self: object, world: object) => unknown;

/** Runs a callback as it is, under the rules of compiled systems. */
export class JavaScriptRunner {
  readonly #terms: readonly unknown[];
  readonly #records: readonly RecordTerm[];
  /** For each record, the first of the same trait, whose object it shares. */
  readonly #firsts: readonly number[];
  readonly #inputs: Inputs;
  readonly #callback: Callback;
  #matchCount = 0;

  constructor(terms: readonly unknown[], records: readonly RecordTerm[], inputs: Inputs, callback: Callback) {
    this.#terms = terms;
    this.#records = records;
    this.#firsts = records.map(({ definition }, i) =>
      definition.kind === 'relation' ? i : records.findIndex((other) => other.definition === definition),
    );
    this.#inputs = inputs;
    this.#callback = callback;
  }

  run(world: WorldState, uniforms: Float64Array, _threads: number, changeDetection: unknown): unknown {
    const mode = checkChangeDetection(changeDetection);
    const matches = world.facade.query(...(this.#terms as Trait[]));
    this.#matchCount = matches.length;
    const run = new JavaScriptRun(world, uniforms.slice(), matches.length);
    const [inputs, systemWorld] = [this.#inputs.inJavaScript(run), run.makeWorld()];
    const seed = uniforms[this.#inputs.uniforms.count];
    const writes: PendingWrite[] = [];
    let fault: Error | undefined;
    let draws = 0;

    // The callback names the global, so only this gives it the numbers that it would get when compiled.
    const { random } = Math;
    Reflect.set(Math, 'random', () => randomAt(seed, run.current.entityId, draws++));
    try {
      matches.readEach((records, entity, position) => {
        [run.current, run.position, draws] = [entity as unknown as EntityRef, position, 0];
        try {
          writes.push(...this.#visit(run, records, inputs, systemWorld));
        } catch (error) {
          const cause = error instanceof Error ? error.message.replace(/^parvi: /, '') : describe(error);
          fault ??= Object.assign(runFailure(entity.id(), `its callback threw: ${cause}`), { cause: error });
        }
      });
    } finally {
      Reflect.set(Math, 'random', random);
      run.isOver = true;
    }

    const errors = new DeferredError(fault);
    const changes = writeAll(world, writes, mode);
    const results =
      run.results.length > 0
        ? Object.fromEntries(run.results.map(([name, read]) => [name, read()]))
        : undefined;
    if (!fault) errors.run(() => applyCommands(world, run.commands));
    reportChanges(world, changes, errors);
    errors.finish();
    return results;
  }

  describeRun(): { terms: readonly unknown[]; matches: number } {
    return { terms: this.#terms, matches: this.#matchCount };
  }

  dispose(): void {}

  #visit(run: JavaScriptRun, read: readonly unknown[], inputs: object, world: object): PendingWrite[] {
    const entity = run.current;
    const before = this.#records.map((record, i) => snapshot(record, read[i]));
    const given = this.#firsts.map((first) => read[first]);
    this.#records.forEach(({ term }, i) => this.#firsts[i] === i && run.withOwnEntities(term, read[i]));
    const callback = this.#callback;
    callback(given, inputs, run.entityFor(entity), world);
    return this.#records.flatMap((record, i) => {
      if (this.#firsts[i] !== i) return [];
      const isReplaced = record.definition.storage.kind === 'aos' && !Object.is(given[i], read[i]);
      const value = isReplaced ? given[i] : pendingValue(run.world, record, before[i], given[i]);
      return value === undefined ? [] : { entity, record, value };
    });
  }
}
