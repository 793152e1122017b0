import type { World } from 'parvi';
import { element } from './element.js';
import { navigation } from './navigation.js';

const button = element(
  'button',
  { id: 'inspect', type: 'button', ariaExpanded: 'false', onclick: () => void toggle() },
  'Inspector',
);

let inspected: World;
let unmount: (() => void) | undefined;

async function toggle(): Promise<void> {
  button.ariaExpanded = String(button.ariaExpanded === 'false');
  await refresh();
}

/** The inspector's code is fetched at the first opening, so a page pays nothing for it until then. */
async function refresh(): Promise<void> {
  const inspector = button.ariaExpanded === 'true' ? await import('parvi/inspector') : undefined;
  unmount?.();
  // The button may have been pressed again while the code was loading.
  unmount = button.ariaExpanded === 'true' ? inspector?.mountInspector(inspected) : undefined;
}

/** Ends the navigation bar with a button that opens and closes the inspector. Call it again to change the world. */
export function offerInspector(world: World): void {
  inspected = world;
  if (button.isConnected) void refresh();
  else navigation.append(button);
}
