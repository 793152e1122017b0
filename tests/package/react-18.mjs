// Runs in an app that has installed React 18: renders on the server, hydrates, and prints what is shown at each step.
import { createWorld, trait } from 'parvi';
import { useQuery, useTrait, WorldProvider } from 'parvi/react';
import { act, createElement, StrictMode, version } from 'react';
import { renderToString } from 'react-dom/server';

const Score = trait({ points: 0 });
const world = createWorld();
const first = world.spawn(Score({ points: 1 }));

/** @param {{ entity: import('parvi').Entity }} props */
const Row = ({ entity }) => createElement('p', null, useTrait(entity, Score)?.points);
const List = () => useQuery(Score).map((entity) => createElement(Row, { key: entity, entity }));
const app = createElement(StrictMode, null, createElement(WorldProvider, { world }, createElement(List)));
const html = renderToString(app);

const { Window } = await import(process.argv[2]);
const window = new Window();
Object.assign(globalThis, { window, document: window.document, IS_REACT_ACT_ENVIRONMENT: true });
Object.defineProperty(globalThis, 'navigator', { value: window.navigator });
const { hydrateRoot } = await import('react-dom/client');
/** @type {HTMLElement} */
const container = Object.assign(window.document.createElement('div'), { innerHTML: html });

const shown = [version.split('.')[0]];
for (const step of [
  () => hydrateRoot(container, app),
  () => [first.set(Score, { points: 2 }), world.spawn(Score({ points: 3 }))],
  () => first.destroy(),
]) {
  act(() => void step());
  shown.push([...container.children].map((row) => row.textContent).join());
}
console.log(JSON.stringify(shown));
// React's scheduler keeps a message port open.
process.exit();
