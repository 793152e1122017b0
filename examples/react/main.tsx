import { createWorld } from 'parvi';
import { WorldProvider } from 'parvi/react';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import '../shared/double-click.js';
import { offerInspector } from '../shared/inspector.js';
import { actions, step } from './model.js';
import { Panel } from './panel.js';
import { Sky } from './sky.js';

const world = createWorld();
actions(world).startOver(matchMedia('(prefers-reduced-motion: reduce)').matches);
offerInspector(world);

createRoot(document.querySelector('#root')!).render(
  <StrictMode>
    <WorldProvider world={world}>
      <Sky />
      <Panel />
    </WorldProvider>
  </StrictMode>,
);

let last: number | undefined;
requestAnimationFrame(function frame(now: number): void {
  step(world, Math.min((now - (last ?? now)) / 1000, 0.1));
  last = now;
  requestAnimationFrame(frame);
});
