import { ParticleSystem } from 'parvi/particles';
import { vi, expect } from 'vitest';
import { engine } from '../../../js/engine/module.js';

/** Starts the pool's workers and waits for them, so that what follows really runs on `threads` threads. */
export async function warmUp(threads: number) {
  using system = new ParticleSystem({ capacity: 200_000 });
  system.emit(200_000, { position: [0, 0, 0], velocity: [0, 0, 0], lifetime: 1 });
  await system.update(0, threads);
  await vi.waitFor(() => expect(engine().module.readyWorkers()).toBe(threads - 1), 9000);
}
