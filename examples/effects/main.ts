import { createWorld } from 'parvi';
import { Color, HalfFloatType, NeutralToneMapping, Scene } from 'three';
import { OrbitCamera } from '../shared/camera.js';
import { offerInspector } from '../shared/inspector.js';
import { addChoice, addMeter, addReadout, milliseconds, showFailure } from '../shared/panel.js';
import { hasNoGpu, ThreeCanvas } from '../shared/render/three-canvas.js';
import { fitToWindow, nextFrame } from '../shared/stage.js';
import { fire } from './fire.js';
import { rockets } from './rockets.js';
import type { MakeShow, Show } from './show.js';
import { silk } from './silk.js';
import { smoke } from './smoke.js';
import { sparks } from './sparks.js';
import { vortex } from './vortex.js';

const SHOWS = { fire, smoke, rockets, sparks, vortex, silk } satisfies Record<string, MakeShow>;
/** Emitters and forces suit any time step, so each frame takes one. A slower device sees slow motion. */
const LONGEST_STEP = 1 / 20;

const world = createWorld();
offerInspector(world);

let show: Show | undefined;
let isStale = true;
const onChange = () => (isStale = true);

const stepTime = addMeter('step', 'Step', milliseconds);
const drawTime = addMeter('draw', 'Draw', milliseconds);
const frameTime = addMeter('rate', 'Frame rate', (seconds) => `${(1 / seconds).toFixed(0)} fps`);
const showAlive = addReadout('alive', 'Points');
const scene = addChoice({
  name: 'scene',
  label: 'Scene',
  options: [
    ['fire', 'Fire'],
    ['smoke', 'Smoke'],
    ['rockets', 'Rocket'],
    ['sparks', 'Sparks'],
    ['vortex', 'Vortex'],
    ['silk', 'Silk'],
  ],
  initial: 'fire',
  onChange,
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
  initial: hasNoGpu() ? 10_000 : 200_000,
  onChange,
});
const sorting = addChoice({
  name: 'sort',
  label: 'Depth sort',
  options: [
    ['on', 'On'],
    ['off', 'Off'],
  ],
  initial: 'on',
  onChange,
});

const stage = new Scene();
stage.background = new Color(0x04060d);

/** The scene changes between frames, so that no step meets a system that has been disposed. */
function currentShow(): Show {
  if (show && !isStale) return show;
  show?.dispose();
  world.reset();
  show = SHOWS[scene.value](world, count.value, sorting.value === 'on');
  stage.clear().add(show.object);
  isStale = false;
  sorting.enable(scene.value === 'smoke');
  document.querySelector('#caption')!.textContent = show.caption;
  return show;
}

async function run(): Promise<never> {
  const canvas = document.querySelector('canvas')!;
  // Faint light adds up only in floating point.
  const screen = new ThreeCanvas(canvas, { outputBufferType: HalfFloatType });
  screen.renderer.toneMapping = NeutralToneMapping;
  const camera = new OrbitCamera(canvas, { height: 0, distance: 16, pitch: 0.35 });

  for (let last = await nextFrame(); ;) {
    const now = await nextFrame();
    if (screen.isBehind) continue;
    const elapsed = Math.max(now - last, 0);
    last = now;
    frameTime(elapsed);

    const current = currentShow();
    const start = performance.now();
    await current.step(Math.min(elapsed, LONGEST_STEP));
    const stepped = performance.now();
    fitToWindow(canvas, screen.isSoftware ? 300_000 : 2_400_000);
    camera.advance(elapsed);
    screen.draw(stage, camera.lens);
    stepTime(stepped - start);
    drawTime(performance.now() - stepped);
    showAlive(current.alive().toLocaleString('en'));
  }
}

run().catch(showFailure);
