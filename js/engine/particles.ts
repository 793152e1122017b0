import type { Particles } from '../../wasm-build/generated/engine.js';
import { outOfMemory } from '../errors.js';
import { Lease } from './lease.js';
import { engine } from './module.js';

const PARTICLE_BYTES = 32;

/** Made out here so that the closure holds the handle and nothing else. */
function deleterOf(handle: Particles): () => void {
  return () => handle.delete();
}

/** A particle system in the engine, with views in place of addresses. It checks no argument. */
export class ParticlePool {
  readonly handle: Particles;
  readonly #lease: Lease;

  constructor(capacity: number, split: boolean, seed: number, gravity: readonly [number, number, number]) {
    const handle = engine().module.Particles.create(capacity, split, seed, ...gravity);
    if (handle === null) throw outOfMemory(`making a particle system with a capacity of ${capacity}`);
    this.handle = handle;
    this.#lease = new Lease(deleterOf(handle));
  }

  vertexBytes(): Uint8Array {
    const address = this.handle.vertices();
    if (address === 0) throw outOfMemory("making the packed copy that is vertexBytes in layout 'soa'");
    return this.#lease.view(Uint8Array, address, this.handle.alive() * PARTICLE_BYTES);
  }

  fields(): Record<'position' | 'velocity' | 'lifetime' | 'size', Float32Array> {
    const { handle } = this;
    const alive = handle.alive();
    return {
      position: this.#lease.view(Float32Array, handle.positions(), 3 * alive),
      velocity: this.#lease.view(Float32Array, handle.velocities(), 3 * alive),
      lifetime: this.#lease.view(Float32Array, handle.lifetimes(), alive),
      size: this.#lease.view(Float32Array, handle.sizes(), alive),
    };
  }

  free(): void {
    this.#lease.end();
  }
}
