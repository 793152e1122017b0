import { createWorld, runtimeInfo } from 'parvi';
import { createFixedStep, Particle, ParticleSystem } from 'parvi/particles';
import { offerInspector } from '../shared/inspector.js';
import { addChoice, addMeter, addNote, milliseconds } from '../shared/panel.js';
import type { Stream } from '../shared/render/renderer.js';
import { play } from '../shared/stage.js';
import { burst, MEAN_LIFETIME, readJets, spawnJets } from './jets.js';
import { PlainParticles } from './plain-particles.js';
import { shader } from './shader.js';

type Pool = ParticleSystem | PlainParticles;

const BURSTS_PER_SECOND = 24_000;
const WARM_UP = { steps: 130, dt: 1 / 20 };

const world = createWorld();
spawnJets(world);
offerInspector(world);

const clock = createFixedStep({ step: 1 / 60, maxSteps: 6 });
let time = 0;
let pool: Pool | undefined;
/** Set by the controls. The pool is replaced between frames, never under a step. */
let outdated = true;
const restart = () => (outdated = true);

const stepTime = addMeter('step', 'Step', milliseconds);
const engine = addChoice({
  name: 'engine',
  label: 'Stepped by',
  options: [
    ['parvi', 'parvi'],
    ['js', 'Plain JavaScript'],
  ],
  initial: 'parvi',
  onChange: restart,
});
const count = addChoice({
  name: 'count',
  label: 'Count',
  options: [
    [10_000, '10k'],
    [100_000, '100k'],
    [500_000, '500k'],
    [1_000_000, '1M'],
    [2_000_000, '2M'],
  ],
  initial: 1_000_000,
  onChange: restart,
});
const layout = addChoice({
  name: 'layout',
  label: 'Layout',
  options: [
    ['aos', 'Interleaved (AoS)'],
    ['soa', 'By field (SoA)'],
  ],
  initial: 'aos',
  onChange: restart,
});
const threadCounts = [...new Set([1, 2, 4, 8, runtimeInfo().threads])].sort((a, b) => a - b);
const threads = addChoice({
  name: 'threads',
  label: 'Threads',
  options: threadCounts.map((n) => [n, String(n)] as const),
  initial: runtimeInfo().threads,
});

/** Emits what the nozzles give in `dt` seconds, in many small bursts spread over that time. */
function feed(target: Pool, dt: number): void {
  time += dt;
  let due = Math.min(Math.ceil((target.capacity * dt) / MEAN_LIFETIME), target.capacity - target.alive);
  const size = Math.ceil(due / (BURSTS_PER_SECOND * dt));
  const jets = readJets(world);
  if (jets.length === 0) return;
  for (; due > 0; due -= size) target.emit(Math.min(size, due), burst(jets, time, Math.random() * dt));
}

/** A pool for the present choices, run ahead until it is in full flow. */
function createPool(): Pool {
  const capacity = count.value;
  const made =
    engine.value === 'js'
      ? new PlainParticles(capacity)
      : new ParticleSystem({ capacity, layout: layout.value });
  time -= WARM_UP.steps * WARM_UP.dt;
  for (let i = 0; i < WARM_UP.steps; i++) {
    made.updateSync(WARM_UP.dt);
    feed(made, WARM_UP.dt);
  }
  return made;
}

async function step(target: Pool, dt: number): Promise<void> {
  const start = performance.now();
  if (target instanceof ParticleSystem) await target.update(dt, threads.value);
  else target.updateSync(dt);
  stepTime(performance.now() - start);
  feed(target, dt);
}

/** The pool's own memory, as the shader's position, velocity, life and size. */
function streamsOf(source: Pool): Stream[] {
  const fields = [
    ['position', 3],
    ['velocity', 3],
    ['lifetime', 1],
    ['size', 1],
  ] as const;
  if (source instanceof ParticleSystem && source.layout === 'soa') {
    const views = source.fields;
    return fields.map(([name, floats]) => ({
      view: views[name],
      stride: floats * 4,
      attributes: [{ offset: 0, floats }],
    }));
  }
  const attributes = fields.map(([name, floats]) => ({ offset: Particle.offsets[name], floats }));
  return [{ view: source.vertexBytes, stride: Particle.byteLength, attributes }];
}

play({
  noun: 'Particles',
  shader,
  viewpoint: { height: 13, distance: 114, pitch: 0.2 },
  async advance(elapsed) {
    if (outdated || !pool) {
      if (pool instanceof ParticleSystem) pool.dispose();
      pool = createPool();
      outdated = false;
    }
    const current = pool;
    const { reason } = runtimeInfo();
    if (reason) addNote(`On one thread: ${reason}`);
    layout.enable(engine.value === 'parvi');
    threads.enable(engine.value === 'parvi' && !reason);

    await clock.advance(elapsed, (dt) => step(current, dt));
    return { count: current.alive, streams: streamsOf(current), lead: clock.alpha * clock.step };
  },
});
