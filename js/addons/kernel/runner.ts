import { stateOf } from '../../core/extension.js';
import { observedRun } from './observed-run.js';
import { ProgramRunner } from './program-runner.js';
import { RecordedSystem } from './recorded-system.js';
import { Uniforms } from './uniforms.js';

/** The state behind a recorded `Kernel`. */
export class Runner {
  readonly #uniforms: Uniforms;
  readonly #values: Float64Array;
  readonly #runner: ProgramRunner;

  constructor(terms: readonly unknown[], uniforms: unknown, callback: unknown) {
    this.#uniforms = new Uniforms('kernel', uniforms);
    this.#values = new Float64Array(this.#uniforms.count);
    const recorded = new RecordedSystem(terms, this.#uniforms, callback);
    this.#runner = new ProgramRunner(terms, recorded.program, recorded);
  }

  run(kernel: object, world: unknown, uniforms: unknown, threads: number, changeDetection: unknown): unknown {
    const state = stateOf(world, "a kernel's run");
    // Read first, since a getter among them could change the world.
    this.#uniforms.write(uniforms, this.#values, state);
    if (uniforms !== undefined) this.#uniforms.checkNoOptions(uniforms);
    return observedRun(kernel, this.#runner, state, this.#values, threads, changeDetection);
  }

  dispose(): void {
    this.#runner.dispose();
  }
}
