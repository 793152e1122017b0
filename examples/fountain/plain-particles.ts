import { Particle, type Emission } from 'parvi/particles';
import { GRAVITY } from './jets.js';

const FLOATS = Particle.byteLength / 4;

/** The same pool and step as a ParticleSystem, as a plain loop over a Float32Array, to compare with. */
export class PlainParticles {
  readonly capacity: number;
  readonly #data: Float32Array;
  alive = 0;

  constructor(capacity: number) {
    this.capacity = capacity;
    this.#data = new Float32Array(capacity * FLOATS);
  }

  get vertexBytes(): Uint8Array {
    return new Uint8Array(this.#data.buffer, 0, this.alive * Particle.byteLength);
  }

  emit(count: number, { position, velocity, lifetime }: Emission): void {
    const data = this.#data;
    for (const end = Math.min(this.alive + count, this.capacity); this.alive < end; this.alive++) {
      const at = this.alive * FLOATS;
      for (let axis = 0; axis < 3; axis++) {
        data[at + axis] = position[axis];
        data[at + 3 + axis] = velocity[axis] + Math.random() - 0.5;
      }
      data[at + 6] = lifetime;
      data[at + 7] = 0.1 + 0.9 * Math.random();
    }
  }

  updateSync(dt: number): void {
    const data = this.#data;
    const fall = GRAVITY * dt;
    let end = this.alive * FLOATS;
    for (let at = 0; at < end;) {
      if ((data[at + 6] -= dt) <= 0) {
        end -= FLOATS;
        for (let field = 0; field < FLOATS; field++) data[at + field] = data[end + field];
        continue;
      }
      data[at] += data[at + 3] * dt;
      data[at + 1] += (data[at + 4] -= fall) * dt;
      data[at + 2] += data[at + 5] * dt;
      at += FLOATS;
    }
    this.alive = end / FLOATS;
  }
}
