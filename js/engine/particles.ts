import type { MainModule } from '../../wasm-build/generated/engine.js';
import { outOfMemory } from '../errors.js';
import { Lease } from './lease.js';
import { particlesExports } from './parts/particles.js';

type Calls = {
  [
    Name in keyof MainModule as Name extends `_particles_${infer C}` ? `particles_${C}` : never
  ]: MainModule[Name];
};
type Triple = readonly [number, number, number];

const PARTICLE_BYTES = 32;

/** Made out here so that the closure holds the address and nothing else. */
function deleterOf(calls: Calls, address: number): () => void {
  return () => calls.particles_delete(address);
}

/** A particle system in the engine, with views in place of addresses. It checks no argument. */
export class ParticlePool {
  readonly #calls = particlesExports() as unknown as Calls;
  readonly #address: number;
  readonly #lease: Lease;

  constructor(capacity: number, split: boolean, seed: number, gravity: Triple) {
    this.#address = this.#calls.particles_create(capacity, Number(split), seed, ...gravity);
    if (this.#address === 0) throw outOfMemory(`making a particle system with a capacity of ${capacity}`);
    this.#lease = new Lease(deleterOf(this.#calls, this.#address));
  }

  alive(): number {
    return this.#calls.particles_alive(this.#address);
  }

  emit(count: number, p: Triple, v: Triple, lifetime: number): number {
    return this.#calls.particles_emit(this.#address, count, p[0], p[1], p[2], v[0], v[1], v[2], lifetime);
  }

  step(dt: number, threads: number): void {
    this.#calls.particles_step(this.#address, dt, threads);
  }

  vertexBytes(): Uint8Array {
    const address = this.#calls.particles_vertices(this.#address);
    if (address === 0) throw outOfMemory("making the packed copy that is vertexBytes in layout 'soa'");
    return this.#lease.view(Uint8Array, address, this.alive() * PARTICLE_BYTES);
  }

  fields(): Record<'position' | 'velocity' | 'lifetime' | 'size', Float32Array> {
    const alive = this.alive();
    const view = (field: number, width: number) =>
      this.#lease.view(Float32Array, this.#calls.particles_field(this.#address, field), width * alive);
    return { position: view(0, 3), velocity: view(1, 3), lifetime: view(2, 1), size: view(3, 1) };
  }

  free(): void {
    this.#lease.end();
  }
}
