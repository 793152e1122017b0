import { query } from 'parvi';
import { createFixedStep } from 'parvi/particles';
import { createRenderer } from './draw.js';
import { game, shipBody, start, step, STEPS_PER_SECOND, world } from './game.js';
import { watchDirection } from './input.js';
import { sparks } from './sparks.js';
import { Foe, Run } from './traits.js';

const element = (id: string) => document.getElementById(id)!;
const canvas = document.querySelector('canvas')!;
const direction = watchDirection(canvas);
const clock = createFixedStep({ step: 1 / STEPS_PER_SECOND });

let draw = createRenderer(canvas, world, sparks);
canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
canvas.addEventListener('webglcontextrestored', () => (draw = createRenderer(canvas, world, sparks)));

let wantsNova = false;
element('play').onclick = start;
element('nova').onpointerdown = () => (wantsNova = true);
addEventListener('keydown', ({ code }) => {
  if (code === 'Space') wantsNova = true;
  if (code === 'Enter' && (game.phase === 'title' || game.phase === 'over')) start();
});

function showStatus() {
  const { score, charge } = world.get(Run)!;
  document.body.dataset.phase = game.phase;
  element('score').textContent = String(score);
  element('alive').textContent = String(query(world, [Foe]).length);
  element('rewinds').textContent = String(game.rewinds);
  element('nova').style.setProperty('--charge', String(charge));
  element('nova').classList.toggle('ready', charge === 1);
}

const nextFrame = () => new Promise(requestAnimationFrame);

async function loop() {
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
void loop();
