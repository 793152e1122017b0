import { addComponent, createWorld, flushRemovedEntities, IsA, Not, query } from 'parvi';
import { updateTransforms } from 'parvi/scene';
import { OrbitCamera } from '../shared/camera.js';
import { element } from '../shared/element.js';
import { offerInspector } from '../shared/inspector.js';
import { addChoice, addMeter, addReadout, milliseconds, showFailure } from '../shared/panel.js';
import { fitToWindow, nextFrame } from '../shared/stage.js';
import { Falling } from './components.js';
import { isFertile } from './island.js';
import { evenSpots, plant, randomSpot, type Spot } from './planting.js';
import { species, Tree, type Species } from './prefabs.js';
import { blow, fall, grow } from './systems.js';
import { View } from './view.js';

/** A pointer that moves further than this many pixels is turning the camera. */
const CLICK_SLACK = 5;

const world = createWorld();
offerInspector(world);
const canvas = document.querySelector('canvas')!;

const stepTime = addMeter('step', 'Step', milliseconds);
const frameTime = addMeter('rate', 'Frame rate', (seconds) => `${(1 / seconds).toFixed(0)} fps`);
const showTrees = addReadout('trees', 'Trees');
const showEntities = addReadout('alive', 'Entities');
const count = addChoice({
  name: 'count',
  label: 'Start with',
  options: [
    [0, 'None'],
    [30, '30'],
    [120, '120'],
    [600, '600'],
  ],
  initial: 120,
  onChange: replant,
});
const sapling = addChoice<Species | 'Mixed'>({
  name: 'species',
  label: 'Species to plant',
  options: (['Mixed', ...Object.keys(species)] as Species[]).map((name) => [name, name]),
  initial: 'Mixed',
});
const wind = addChoice({
  name: 'wind',
  label: 'Wind',
  options: [
    [0, 'Still'],
    [1, 'Breeze'],
    [3, 'Gale'],
  ],
  initial: 1,
});
const fellButton = element('button', { type: 'button', onclick: fellAny }, 'Fell a tree');
document
  .querySelector('form')!
  .append(
    element(
      'div',
      { className: 'actions' },
      element('button', { type: 'button', onclick: () => plantAt(randomSpot()) }, 'Plant a tree'),
      fellButton,
    ),
  );

function plantAt(spot: Spot): void {
  // More trees are smaller, so that they fit.
  plant(world, sapling.value, spot, Math.min(1.5, (120 / count.value) ** 0.45));
}

function replant(): void {
  world.reset();
  evenSpots(count.value).forEach(plantAt);
}

const standingTrees = () => query(world, [IsA(Tree), Not(Falling)]);

function fellAny(): void {
  const standing = standingTrees();
  if (standing.length > 0)
    addComponent(world, standing[Math.floor(Math.random() * standing.length)], Falling);
}

function listenForClicks(view: View): void {
  let pressed = { x: 0, y: 0 };
  canvas.addEventListener('pointerdown', (event) => (pressed = event));
  canvas.addEventListener('click', ({ x, y, detail }) => {
    // The rest of a double click would fell the new tree, or plant a second one inside it.
    if (detail > 1) return;
    if (Math.hypot(x - pressed.x, y - pressed.y) > CLICK_SLACK) return;
    const picked = view.pick((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight);
    if (picked === undefined) return;
    if (!('isVector3' in picked)) picked.add(Falling);
    else if (picked.y > 0 && isFertile(picked.x, picked.z)) plantAt(picked);
  });
}

async function run(): Promise<never> {
  const view = new View(canvas, world);
  const camera = new OrbitCamera(canvas, { height: -0.4, distance: 30, pitch: 0.42 });
  listenForClicks(view);
  replant();

  for (let last = await nextFrame(); ;) {
    const now = await nextFrame();
    if (view.isBehind) continue;
    const elapsed = Math.max(now - last, 0);
    last = now;
    frameTime(elapsed);

    const start = performance.now();
    grow(world, elapsed);
    fall(world, elapsed);
    blow(world, now, wind.value);
    flushRemovedEntities(world);
    updateTransforms(world);
    stepTime(performance.now() - start);

    fellButton.disabled = standingTrees().length === 0;
    showTrees(query(world, [IsA(Tree)]).length.toLocaleString('en'));
    showEntities(query(world, []).length.toLocaleString('en'));
    fitToWindow(canvas, view.isSoftware ? 500_000 : 4_000_000);
    view.render(view.scene, camera.advance(elapsed));
  }
}

run().catch(showFailure);
