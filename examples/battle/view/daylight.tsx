import { useFrame } from '@react-three/fiber';
import { useRef, type ReactNode } from 'react';
import { Vector3, type DirectionalLight, type Fog } from 'three';
import { focus } from './camera.js';

const HAZE = 0x8e93ad;
const TO_THE_SUN = new Vector3(-0.8, 0.45, -0.3).setLength(900);
const SHADOW_PIXELS = 2048;

/** A low sun and an evening haze. The shadows cover what is near the focus, so they sharpen as the camera closes in. */
export function Daylight({ hasShadows }: { hasShadows: boolean }): ReactNode {
  const sun = useRef<DirectionalLight>(null!);
  const fog = useRef<Fog>(null!);

  useFrame(({ camera }) => {
    const distance = camera.position.distanceTo(focus);
    Object.assign(fog.current, { near: 0.9 * distance, far: 900 + 2 * distance });

    const { position, target, shadow } = sun.current;
    const reach = Math.min(60 + 1.5 * distance, 800);
    position.addVectors(focus, TO_THE_SUN);
    target.position.copy(focus);
    target.updateMatrixWorld();
    Object.assign(shadow.camera, {
      left: -reach,
      right: reach,
      top: 0.6 * reach,
      bottom: -0.6 * reach,
      far: 1800,
    });
    shadow.camera.updateProjectionMatrix();
  });

  return (
    <>
      <color attach="background" args={[HAZE]} />
      <fog ref={fog} attach="fog" args={[HAZE]} />
      <hemisphereLight args={[0xb4c4ff, 0x6a5a4c, 1.3]} />
      <directionalLight
        ref={sun}
        args={[0xffdcb0, 3]}
        castShadow={hasShadows}
        shadow-mapSize={[SHADOW_PIXELS, SHADOW_PIXELS]}
        shadow-bias={-0.0002}
      />
    </>
  );
}
