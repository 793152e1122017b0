import { useTrait, WorldProvider } from 'parvi/react';
import { StrictMode, useEffect, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import '../shared/double-click.js';
import { offerInspector } from '../shared/inspector.js';
import { startBattle } from './game.js';
import { Panel } from './hud/panel.js';
import { Scoreboard } from './hud/scoreboard.js';
import { UnitCard } from './hud/unit-card.js';
import { Current, page } from './state.js';
import { Battlefield } from './view/battlefield.js';

const root = createRoot(document.querySelector('#root')!, { onUncaughtError: showFailure });

function showFailure(error: unknown): void {
  console.error(error);
  root.render(
    <p className="failure" role="alert">
      {error instanceof Error ? error.message : String(error)}
    </p>,
  );
}

function App(): ReactNode {
  const { world } = useTrait(page, Current)!.battle;
  useEffect(() => offerInspector(world), [world]);
  return (
    <WorldProvider world={world}>
      <Battlefield onFailure={showFailure} />
      <main>
        <Scoreboard />
        <UnitCard key={world.id} />
      </main>
      <Panel />
    </WorldProvider>
  );
}

try {
  if (!new OffscreenCanvas(1, 1).getContext('webgl2'))
    throw new Error('This browser offers no WebGL2. Turn on its hardware acceleration.');
  startBattle();
  root.render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
} catch (error) {
  showFailure(error);
}
