import { query, setNames } from 'parvi';
import { createFixedStep } from 'parvi/particles';
import { createRenderer } from './draw.js';
import { game, shipBody, start, step, STEPS_PER_SECOND, world } from './game.js';
import { foes } from './hits.js';
import { watchDirection } from './input.js';
import { offerInspector } from './inspector.js';
import { sparks } from './sparks.js';
import * as systems from './systems.js';
import * as traits from './traits.js';

setNames({ ...traits, ...systems, foes });

const element = (id: string) => document.getElementById(id)!;
const canvas = document.querySelector('canvas')!;
const direction = watchDirection(canvas);
const clock = createFixedStep({ step: 1 / STEPS_PER_SECOND });

const [play, nova] = ['play', 'nova'].map(element) as HTMLButtonElement[];
let wantsNova = false;

function listenToControls() {
  play.disabled = false;
  play.onclick = start;
  offerInspector(world, element('inspect'));
  // A second finger makes no click, and a key makes no pointer event.
  nova.onpointerdown = nova.onclick = () => (wantsNova = true);
  addEventListener('keydown', ({ code }) => {
    if (code === 'Space') wantsNova = true;
    if (code === 'Enter' && (game.phase === 'title' || game.phase === 'over')) start();
  });
}

function showStatus() {
  const { score, charge } = world.get(traits.Run)!;
  document.body.dataset.phase = game.phase;
  element('score').textContent = String(score);
  element('alive').textContent = String(query(world, [traits.Foe]).length);
  element('rewinds').textContent = String(game.rewinds);
  nova.style.setProperty('--charge', String(charge));
  nova.disabled = charge < 1 || game.phase !== 'playing';
}

function showFailure(error: unknown) {
  console.error(error);
  document.body.dataset.phase = 'failed';
  element('failure').textContent = error instanceof Error ? error.message : String(error);
}

const nextFrame = () => new Promise(requestAnimationFrame);

async function run() {
  let draw = createRenderer(canvas, world, sparks);
  canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  canvas.addEventListener('webglcontextrestored', () => (draw = createRenderer(canvas, world, sparks)));
  listenToControls();

  for (let last = await nextFrame(); ;) {
    const now = await nextFrame();
    await clock.advance((now - last) / 1000, (dt) => {
      step(dt, direction(), wantsNova);
      wantsNova = false;
      sparks.updateSync(dt);
    });
    last = now;
    const [x, y] = shipBody().at.map((place) => place * 0.8 + (Math.random() - 0.5) * game.shake);
    draw(x, y);
    showStatus();
  }
}
run().catch(showFailure);
