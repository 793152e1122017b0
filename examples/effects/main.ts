import { addChoice, addMeter, milliseconds } from '../shared/panel.js';
import { play } from '../shared/stage.js';
import { fire } from './fire.js';
import { rockets } from './rockets.js';
import { sparks } from './sparks.js';
import { shader } from './shader.js';
import type { MakeShow, Show } from './show.js';
import { silk } from './silk.js';
import { vortex } from './vortex.js';

const SHOWS = { fire, rockets, sparks, vortex, silk } satisfies Record<string, MakeShow>;
/** Emitters and forces suit any time step, so each frame takes one. A slower device sees slow motion. */
const LONGEST_STEP = 1 / 20;

let show: Show | undefined;
let isStale = true;
const onChange = () => (isStale = true);

const stepTime = addMeter('step', 'Step', milliseconds);
const scene = addChoice({
  name: 'scene',
  label: 'Scene',
  options: [
    ['fire', 'Fire'],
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
    [50_000, '50k'],
    [200_000, '200k'],
    [500_000, '500k'],
    [1_000_000, '1M'],
  ],
  initial: 500_000,
  onChange,
});

/** The scene changes between frames, so that no step meets a system that has been disposed. */
function currentShow(): Show {
  if (show && !isStale) return show;
  show?.dispose();
  show = SHOWS[scene.value](count.value);
  isStale = false;
  document.querySelector('#caption')!.textContent = show.caption;
  return show;
}

play({
  noun: 'Points',
  shader,
  viewpoint: { height: 0, distance: 16, pitch: 0.35 },
  async advance(elapsed) {
    const current = currentShow();
    const start = performance.now();
    await current.step(Math.min(elapsed, LONGEST_STEP));
    stepTime(performance.now() - start);
    return { ...current.points(), fullCount: count.value };
  },
});
