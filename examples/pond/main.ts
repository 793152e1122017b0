import { query, setNames } from 'parvi';
import { element } from '../shared/element.js';
import { offerInspector } from '../shared/inspector.js';
import { addChoice, addMeter, addNote, addReadout } from '../shared/panel.js';
import { camera, controlCamera } from './camera.js';
import { Drawn, glide } from './glide.js';
import { Spine } from './koi.js';
import { Link, world } from './link.js';
import { drawMap, map } from './map.js';
import { Chases, Clock, Koi, Pad, Pellet, Position, Ripple } from './protocol.js';
import { View } from './view.js';

setNames({ Position, Ripple, Pad, Pellet, Chases, Clock, Koi, Drawn, Spine });
offerInspector(world);

const canvas = document.querySelector('canvas')!;
const view = new View(canvas);

const bytes = (count: number): string => `${Math.round(count).toLocaleString('en')} B`;
const showStatus = addReadout('status', 'Connection');
const showTick = addReadout('tick', "Server's tick");
const showEntities = addReadout('alive', 'Entities sent');
const showKoi = addReadout('koi', 'Koi sent');
const showPellets = addReadout('pellets', 'Pellets sent');
const showFullState = addReadout('full', 'Full state');
const sampleDiff = addMeter('diff', 'A diff', bytes);
const showRate = addReadout('rate', 'Received a second');

let [received, countedSince] = [0, performance.now()];
setInterval(() => {
  const now = performance.now();
  showRate(bytes((1000 * received) / (now - countedSince)));
  [received, countedSince] = [0, now];
}, 1000);

const button = (text: string, onclick: (event: MouseEvent) => void) =>
  element('button', { type: 'button', onclick }, text);
const feedHere = button('Feed', () => feed(camera));
const pause = button('Pause', () => link.send({ $case: 'pause', value: !world.get(Clock)?.isPaused }));

const link = new Link({
  onStatus(status) {
    showStatus(status);
    canvas.classList.toggle('stale', status !== 'Live');
    feedHere.disabled = pause.disabled = status !== 'Live';
  },
  onMessage(size, isFullState) {
    received += size;
    if (isFullState) showFullState(bytes(size));
    else sampleDiff(size);
    const { tick, isPaused } = world.get(Clock)!;
    showTick(tick.toLocaleString('en'));
    showEntities(String(query(world, []).length));
    showKoi(String(query(world, [Koi]).length));
    showPellets(String(query(world, [Pellet]).length));
    const label = isPaused ? 'Resume' : 'Pause';
    if (pause.textContent !== label) pause.textContent = label;
  },
});

const cable = addChoice({
  name: 'cable',
  label: "This page's cable",
  options: [
    ['in', 'Plugged in'],
    ['out', 'Pulled out'],
  ],
  initial: 'in',
  onChange: followCable,
});

function followCable(): void {
  if (cable.value === 'in') link.open();
  else link.cut();
}

function feed({ x, y }: { x: number; y: number }): void {
  link.send({ $case: 'feed', value: { x: Math.round(x), y: Math.round(y) } });
}

function openWindow({ detail }: MouseEvent): void {
  // A double click asks for one window.
  if (detail <= 1) open(location.pathname, '_blank', 'popup,noopener,width=1000,height=640');
}

document
  .querySelector('form')!
  .append(map, element('div', { className: 'actions' }, feedHere, pause, button('New window', openWindow)));
controlCamera(canvas, feed);
if (!import.meta.env.DEV) addNote('This page needs its server, which `npm start` runs.');
followCable();

requestAnimationFrame(function frame(now) {
  glide(world, now);
  view.draw(world);
  drawMap(world);
  requestAnimationFrame(frame);
});
