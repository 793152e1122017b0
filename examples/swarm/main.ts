import { createWorld, getStore } from 'parvi';
import { createFixedStep } from 'parvi/particles';
import { addChoice, addMeter, milliseconds } from '../shared/panel.js';
import { play } from '../shared/stage.js';
import { PACE, settledPoints } from './flow.js';
import { shader } from './shader.js';
import { Frozen, moveWithColumns, moveWithUpdateEach, Position, Speed } from './systems.js';

const world = createWorld();
const clock = createFixedStep({ step: 1 / 60, maxSteps: 4 });

const stepTime = addMeter('step', 'Step', milliseconds);
const loop = addChoice({
  name: 'loop',
  label: 'Loop',
  options: [
    ['records', 'updateEach'],
    ['columns', 'query + getStore'],
  ],
  initial: 'records',
});
const count = addChoice({
  name: 'count',
  label: 'Count',
  options: [
    [10_000, '10k'],
    [50_000, '50k'],
    [200_000, '200k'],
    [500_000, '500k'],
  ],
  initial: 200_000,
  onChange: populate,
});
const frozen = addChoice({
  name: 'frozen',
  label: 'Tagged Frozen',
  options: [
    ['none', 'None'],
    ['left', 'One side'],
    ['all', 'All'],
  ],
  initial: 'none',
  onChange: freeze,
});

function populate(): void {
  world.reset();
  for (const point of settledPoints(count.value)) world.spawn(Position(point), Speed);
  freeze();
}

function freeze(): void {
  for (const entity of world.query(Frozen)) entity.remove(Frozen);
  if (frozen.value === 'none') return;
  for (const entity of world.query(Position)) {
    if (frozen.value === 'left' && entity.get(Position)!.x > 0) continue;
    entity.add(Frozen);
    entity.set(Speed, { value: 0 });
  }
}

function step(dt: number): void {
  const start = performance.now();
  (loop.value === 'records' ? moveWithUpdateEach : moveWithColumns)(world, dt * PACE);
  stepTime(performance.now() - start);
}

populate();
play({
  noun: 'Entities',
  shader,
  viewpoint: { height: 0.65, distance: 4.8, pitch: 0.35 },
  async advance(elapsed) {
    await clock.advance(elapsed, step);
    // Growth replaces a store's columns, so they are looked up afresh. An entity's id is its index in each;
    // id 0 is the world's own entity, and after a reset the ids that follow have no gaps.
    const { x, y, z } = getStore(world, Position);
    const streams = [x, y, z, getStore(world, Speed).value].map((column) => ({
      view: column.subarray(1, count.value + 1),
      stride: column.BYTES_PER_ELEMENT,
      attributes: [{ offset: 0, floats: 1 }] as const,
    }));
    return { count: count.value, streams, lead: 0 };
  },
});
