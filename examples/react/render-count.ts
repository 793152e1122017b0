import { useEffect } from 'react';

let renders = 0;

/** Counts each render of a component in the panel, without causing another. */
export function useRenderCount(): void {
  useEffect(() => {
    document.querySelector('#renders')!.textContent = String(++renders);
  });
}
