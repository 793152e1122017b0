import type { World } from 'parvi';

/** Makes `button` open and close the inspector. Its code is fetched at the first opening. */
export function offerInspector(world: World, button: HTMLElement): void {
  let unmount: (() => void) | undefined;
  button.onclick = async ({ detail }) => {
    // Space and Enter belong to the game, unless the keyboard has brought the focus here.
    if (detail > 0) button.blur();
    const { mountInspector } = await import('parvi/inspector');
    const wasOpen = unmount !== undefined;
    unmount?.();
    unmount = wasOpen ? undefined : mountInspector(world);
    button.ariaExpanded = String(!wasOpen);
  };
  button.onkeydown = (event) => {
    if (event.code === 'Space' || event.code === 'Enter') event.stopPropagation();
  };
}
