// The canvas and the frame loop.
import { Canvas, useThree, type RootState } from '@react-three/fiber';
import { useTrait } from 'parvi/react';
import { useEffect, useSyncExternalStore, type ReactNode } from 'react';
import { FrameFence } from '../../shared/render/three-canvas.js';
import { advanceGame } from '../game.js';
import { isSoftware, page, Settings } from '../state.js';
import { Armies } from './armies.js';
import { CameraRig, START } from './camera.js';
import { Daylight } from './daylight.js';
import { Field } from './field.js';
import { eventsWithoutWheel } from './picking.js';

const MOST_PIXELS = { full: 4_000_000, draft: 450_000 };

interface Props {
  onFailure: (error: unknown) => void;
}

/** A tick is asynchronous and `useFrame` cannot wait for one. So this loop awaits the game, and then draws. */
async function runFrames({ gl, advance }: RootState, signal: AbortSignal): Promise<void> {
  const fence = new FrameFence(gl.getContext() as WebGL2RenderingContext);
  for (let last: number | undefined; ;) {
    const now = (await new Promise(requestAnimationFrame)) / 1000;
    if (signal.aborted) return;
    if (fence.isBehind) continue;
    await advanceGame(now - (last ?? now));
    last = now;
    advance(now);
    if (isSoftware) fence.endFrame();
  }
}

function Frames({ onFailure }: Props): null {
  const getState = useThree(({ get }) => get);
  useEffect(() => {
    const frames = new AbortController();
    runFrames(getState(), frames.signal).catch(onFailure);
    return () => frames.abort();
  }, [getState, onFailure]);
  return null;
}

function describeCanvas({ gl: { domElement: canvas } }: RootState): void {
  Object.assign(canvas, { role: 'img', tabIndex: 0 });
  canvas.ariaLabel = 'A red army and a blue one that fight in a valley. The arrow keys move the camera';
}

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}

export function Battlefield({ onFailure }: Props): ReactNode {
  const isDraft = useTrait(page, Settings)!.picture === 'draft';
  const mostPixels = MOST_PIXELS[isDraft ? 'draft' : 'full'];
  const windowArea = useSyncExternalStore(onResize, () => innerWidth * innerHeight);
  return (
    <Canvas
      className="webgl2-only"
      style={{ position: 'fixed', inset: 0 }}
      frameloop="never"
      shadows="percentage"
      dpr={Math.min(devicePixelRatio, Math.sqrt(mostPixels / windowArea))}
      gl={{ antialias: !isSoftware }}
      flat
      camera={{ fov: 40, near: 2, far: 4000, position: START }}
      events={eventsWithoutWheel}
      onCreated={describeCanvas}
    >
      <Frames onFailure={onFailure} />
      <CameraRig />
      <Daylight hasShadows={!isDraft} />
      <Field isDraft={isDraft} />
      <Armies isDraft={isDraft} />
    </Canvas>
  );
}
