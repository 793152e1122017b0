import { createWorld, getStore, query, setNames } from 'parvi';
import { createWorkerPool, type WorkerPool } from 'parvi/worker';
import { offerInspector } from '../shared/inspector.js';
import { addChoice, addMeter, addReadout, milliseconds, showFailure } from '../shared/panel.js';
import { fitToWindow, nextFrame } from '../shared/stage.js';
import { boids, steerAll } from './compiled.js';
import { CRUISING_SPEED, fly, steer, type Stores, type Surroundings } from './flock.js';
import { createGrid, fillGrid, type Grid } from './grid.js';
import type { jobs } from './jobs.js';
import { pixelsPerUnit, Sky } from './sky.js';
import { Position, Species, Steering, traits, Velocity } from './traits.js';

const BOIDS_PER_CELL = 2;
const BOIDS_PER_FLOCK = 125;
const LONGEST_STEP = 1 / 25;
/** After a change of the controls, the way that is not chosen also steers for this long, to be timed. */
const SECONDS_COMPARED = 2;

const hasFewCores = navigator.hardwareConcurrency < 4;
const canShareMemory = crossOriginIsolated && typeof SharedArrayBuffer !== 'undefined';
const whyNoWorkers = crossOriginIsolated
  ? 'This browser has no SharedArrayBuffer, so the main thread steers.'
  : 'Workers cannot share memory on this page, so the main thread steers. Serve it with the headers ' +
    'Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp.';
const canvas = document.querySelector('canvas')!;
const world = createWorld();
const stores: Stores = {
  Position: getStore(world, Position),
  Velocity: getStore(world, Velocity),
  Steering: getStore(world, Steering),
  Species: getStore(world, Species),
};
setNames({ ...traits, boids, steerAll });
offerInspector(world);

const compiledTime = addMeter('step', 'Compiled step', milliseconds);
const poolTime = addMeter('pool-step', 'Pool step', milliseconds);
const frameTime = addMeter('rate', 'Frame rate', (seconds) => `${(1 / seconds).toFixed(0)} fps`);
const showCount = addReadout('alive', 'Boids');
const showSlices = addReadout('slices', 'Slices');
const steering = addChoice({
  name: 'steering',
  label: 'Steering',
  options: [
    ['compiled', 'Compiled'],
    ['pool', 'Worker pool'],
  ],
  initial: 'compiled',
});
const workers = addChoice({
  name: 'workers',
  label: 'Workers',
  options: [[0, 'None'], ...(canShareMemory ? [1, 2, 4, 8] : []).map((size) => [size, `${size}`] as const)],
  initial: !canShareMemory ? 0 : hasFewCores ? 2 : 4,
  note: canShareMemory ? undefined : whyNoWorkers,
});
workers.enable(canShareMemory);
const count = addChoice({
  name: 'count',
  label: 'Count',
  options: [2, 8, 32, 96].map((thousands) => [thousands * 1000, `${thousands}k`] as const),
  initial: hasFewCores ? 2000 : 8000,
});

let pointer: PointerEvent | undefined;
canvas.onpointerdown = canvas.onpointermove = (event) => (pointer = event);
canvas.onpointerleave = () => (pointer = undefined);

function hawkIn(grid: Grid): Surroundings['hawk'] {
  if (!pointer) return undefined;
  const { clientWidth: width, clientHeight: height } = canvas;
  const unit = pixelsPerUnit(grid, width, height);
  return {
    x: grid.width / 2 + (pointer.clientX - width / 2) / unit,
    y: grid.height / 2 - (pointer.clientY - height / 2) / unit,
    reach: Math.min(width, height) / 5 / unit,
  };
}

/** Starts again with small flocks, in a sky of the window's shape that grows with their number. */
function populate(): Grid {
  const cells = count.value / BOIDS_PER_CELL;
  const shape = Math.min(4, Math.max(1 / 4, canvas.clientWidth / canvas.clientHeight || 1));
  const [width, height] = [cells * shape, cells / shape].map((squared) => Math.round(Math.sqrt(squared)));
  world.reset();
  for (let flock = 0; flock < count.value / BOIDS_PER_FLOCK; flock++) {
    const [x, y, course] = [width, height, 2 * Math.PI].map((most) => Math.random() * most);
    for (let boid = 0; boid < BOIDS_PER_FLOCK; boid++) {
      const [radius, angle] = [3 * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
      const xy = [x + radius * Math.cos(angle) + width, y + radius * Math.sin(angle) + height];
      world.spawn(
        Position({ xy: [xy[0] % width, xy[1] % height] }),
        Velocity({ xy: [CRUISING_SPEED * Math.cos(course), CRUISING_SPEED * Math.sin(course)] }),
        Species({ index: flock % 3 }),
        Steering,
      );
    }
  }
  return createGrid(width, height, count.value);
}

function startPool(size: number): WorkerPool<typeof jobs> {
  return createWorkerPool(() => new Worker(new URL('./jobs.ts', import.meta.url), { type: 'module' }), {
    size,
  });
}

async function steerCompiled({ grid, hawk }: Surroundings): Promise<void> {
  const start = performance.now();
  boids.update(world);
  const uniforms = { sky: [grid.width, grid.height], hawk: hawk ? [hawk.x, hawk.y, hawk.reach] : [0, 0, 0] };
  await steerAll.run(world, uniforms);
  compiledTime(performance.now() - start);
}

async function steerOnPool(
  pool: WorkerPool<typeof jobs> | undefined,
  ids: Uint32Array,
  surroundings: Surroundings,
): Promise<void> {
  const start = performance.now();
  fillGrid(surroundings.grid, ids, stores.Position.xy);
  const slices = pool
    ? await pool.run('steer', world, traits, ids, surroundings)
    : [steer(stores, ids, surroundings)];
  poolTime(performance.now() - start);
  showSlices(`${slices.length}`);
}

async function run(): Promise<never> {
  const sky = new Sky(canvas);
  let grid = populate();
  let pool: WorkerPool<typeof jobs> | undefined;
  let secondsToCompare = SECONDS_COMPARED;

  for (let last = await nextFrame(); ;) {
    const now = await nextFrame();
    if (sky.isBusy) continue;
    const elapsed = Math.max(now - last, 0);
    last = now;
    frameTime(elapsed);

    // The controls take effect here, between runs: during one, the columns cannot grow.
    if (grid.sorted.length !== count.value) {
      grid = populate();
      secondsToCompare = SECONDS_COMPARED;
    }
    if ((pool?.size ?? 0) !== workers.value) {
      pool?.dispose();
      pool = workers.value > 0 ? startPool(workers.value) : undefined;
      secondsToCompare = SECONDS_COMPARED;
    }

    const ids = query(world, [Position, Velocity, Steering, Species]);
    const surroundings = { grid, hawk: hawkIn(grid) };
    const compares = secondsToCompare > 0;
    secondsToCompare -= Math.min(elapsed, 0.1);
    if (compares || steering.value === 'pool') await steerOnPool(pool, ids, surroundings);
    if (compares || steering.value === 'compiled') await steerCompiled(surroundings);
    fly(stores, ids, grid, Math.min(elapsed, LONGEST_STEP));

    fitToWindow(canvas, 2_400_000);
    sky.draw(stores, ids.length, grid);
    showCount(ids.length.toLocaleString('en'));
  }
}

run().catch(showFailure);
