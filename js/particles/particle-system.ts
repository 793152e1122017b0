import { DISPOSE } from '../dispose.js';
import { jobDone } from '../engine/jobs.js';
import { ParticlePool } from '../engine/particles.js';
import { threadsFor } from '../engine/threads.js';
import { failure } from '../errors.js';
import { checkFloat, checkOptions, checkTimeStep, checkVector, checkWhole, invalid } from './checks.js';

/** Three numbers, x, y and z, in an array or a TypedArray. */
export type Vec3Like = ArrayLike<number>;

/** `'aos'` interleaves the fields as the GPU reads them. `'soa'` keeps an array for each field. */
export type ParticleLayout = 'aos' | 'soa';

/** The options of a `ParticleSystem`. */
export interface ParticleSystemOptions {
  /** The most particles that can live at once. 65,536 by default. */
  capacity?: number;
  /** Any safe integer. The same seed and calls give the same particles. 0 by default. */
  seed?: number;
  /** `'aos'` by default. */
  layout?: ParticleLayout;
  /** In metres per second squared. `[0, -9.81, 0]` by default. */
  gravity?: Vec3Like;
}

/** What the particles of one `emit` start with. */
export interface Emission {
  /** In metres. */
  position: Vec3Like;
  /** In metres per second. Each particle adds its own jitter. */
  velocity: Vec3Like;
  /** In seconds. */
  lifetime: number;
}

/** Views of the living particles of a system with layout `'soa'`. Writes change the particles. */
export interface ParticleFields {
  /** x, y and z of each particle. */
  readonly position: Float32Array;
  /** x, y and z of each particle. */
  readonly velocity: Float32Array;
  /** The seconds that each has left. */
  readonly lifetime: Float32Array;
  /** The size of each. */
  readonly size: Float32Array;
}

/** About 2 GB of particles, which is all that the engine's memory holds. */
const MAX_CAPACITY = 64_000_000;

const DISPOSER: PropertyDescriptor = {
  value(this: ParticleSystem) {
    this.dispose();
  },
  writable: true,
  configurable: true,
};

/**
 * A pool of particles in engine memory, stepped with SIMD on the thread pool.
 * Any use of a system whose update is pending first finishes that update.
 *
 * @example
 * const system = new ParticleSystem({ capacity: 100_000 });
 * system.emit(50_000, { position: [0, 0, 0], velocity: [0, 5, 0], lifetime: 2 });
 * await system.update(1 / 240);
 * device.queue.writeBuffer(vertexBuffer, 0, system.vertexBytes);
 */
export class ParticleSystem {
  readonly #capacity: number;
  readonly #layout: ParticleLayout;
  #pool: ParticlePool | undefined;

  constructor(options: ParticleSystemOptions = {}) {
    checkOptions('ParticleSystem', options, ['capacity', 'seed', 'layout', 'gravity']);
    const { capacity = 65_536, seed = 0, layout = 'aos', gravity = [0, -9.81, 0] } = options;
    this.#capacity = checkWhole('capacity', capacity, 1, MAX_CAPACITY);
    if (!Number.isSafeInteger(seed)) throw invalid('seed', 'a safe integer', seed);
    if (!['aos', 'soa'].includes(layout)) throw invalid('layout', "'aos' or 'soa'", layout);
    this.#layout = layout;
    this.#pool = new ParticlePool(capacity, layout === 'soa', seed, checkVector('gravity', gravity));
    // Bundlers keep a class that has a static block or a computed key, used or not.
    if (!(DISPOSE in ParticleSystem.prototype)) {
      Object.defineProperty(ParticleSystem.prototype, DISPOSE, DISPOSER);
      // Keeps state libraries such as Vue from wrapping a system in a proxy, which has no private fields.
      Object.defineProperty(ParticleSystem.prototype, Symbol.toStringTag, { value: 'ParticleSystem' });
    }
  }

  /** The most particles that can live at once. */
  get capacity(): number {
    return this.#capacity;
  }

  /** How the pool is arranged. */
  get layout(): ParticleLayout {
    return this.#layout;
  }

  /** How many particles are alive. */
  get alive(): number {
    return this.#open('read alive').alive();
  }

  /**
   * The living particles, laid out as `Particle` says. With layout `'aos'` this is a view of the pool itself.
   * With `'soa'` each read packs them into a copy. Read it again after a spawn or an update, and pass the view
   * to the GPU: its `buffer` is the engine's whole memory.
   */
  get vertexBytes(): Uint8Array {
    return this.#open('read vertexBytes').vertexBytes();
  }

  /** Views of each field of the living particles. Only for layout `'soa'`. */
  get fields(): ParticleFields {
    const pool = this.#open('read fields');
    if (this.#layout === 'soa') return pool.fields();
    throw failure(
      "this particle system has no fields because its layout is 'aos'. " +
        "Read vertexBytes, or make the system with { layout: 'soa' }.",
    );
  }

  /**
   * Adds one particle, with a jitter in [-0.5, 0.5] on each axis of its velocity and a size in [0.1, 1].
   * Returns false when the pool is full.
   */
  spawn(position: Vec3Like, velocity: Vec3Like, lifetime: number): boolean {
    return this.#add('spawn', 1, position, velocity, lifetime) === 1;
  }

  /** Does the work of `count` spawns in one call. Returns how many fit. */
  emit(count: number, emission: Emission): number {
    checkWhole('count', count, 0);
    if (typeof emission !== 'object' || (emission as unknown) === null) {
      throw invalid('the second argument of emit', 'an object { position, velocity, lifetime }', emission);
    }
    const { position, velocity, lifetime } = emission;
    return this.#add('emit', Math.min(count, this.#capacity), position, velocity, lifetime);
  }

  /**
   * Advances every particle by `dt` seconds, then removes those whose lifetime has run out.
   * Updates run in call order, and give the same bytes on any number of threads.
   *
   * @param threads The most threads to use, this one included: 1 to 256. By default it suits the device.
   */
  async update(dt: number, threads?: number): Promise<void> {
    this.#open('update').step(checkTimeStep(dt), threadsFor(threads));
    await jobDone();
  }

  /** The same step as `update`, on this thread alone. */
  updateSync(dt: number): void {
    this.#open('update').step(checkTimeStep(dt), 1);
  }

  /** Frees the pool. Its views must not be used afterwards. A second call does nothing. */
  dispose(): void {
    this.#pool?.free();
    this.#pool = undefined;
  }

  /** Disposes of the system at the end of a `using` block. */
  declare [Symbol.dispose]: () => void;

  #add(action: string, count: number, position: Vec3Like, velocity: Vec3Like, lifetime: number): number {
    const p = checkVector('position', position);
    const v = checkVector('velocity', velocity);
    checkFloat('lifetime', lifetime);
    return this.#open(action).emit(count, p, v, lifetime);
  }

  #open(action: string): ParticlePool {
    if (this.#pool) return this.#pool;
    throw failure(`cannot ${action}: this particle system has been disposed. Make a new ParticleSystem.`);
  }
}
