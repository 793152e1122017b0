import { useFrame, useThree } from '@react-three/fiber';
import { useEffect, useRef } from 'react';
import { MathUtils, Vector3 } from 'three';
import { MapControls } from 'three/addons/controls/MapControls.js';
import { heightAt, MAP } from '../sim/terrain.js';

/** The point on the ground that the camera looks at. */
export const focus = new Vector3(0, heightAt(0, 0), 0);

/** The camera starts behind red's flank, and looks along the front. */
export const START: [number, number, number] = [-120, 105, 125];

const LEAST_HEIGHT = 4;
/** On a wide page the panel covers this many pixels on the right, and the focus is centred in the rest. */
const PANEL_WIDTH = 300;

/** Circles the front slowly until the user takes over, and keeps the camera above the ground and the map. */
export function CameraRig(): null {
  const { camera, gl, size } = useThree();
  const controls = useRef<MapControls>(null);

  useEffect(() => {
    const made = (controls.current = new MapControls(camera, gl.domElement));
    Object.assign(made, { target: focus, minDistance: 15, maxDistance: 1100, maxPolarAngle: 1.42 });
    made.autoRotate = !matchMedia('(prefers-reduced-motion: reduce)').matches;
    made.autoRotateSpeed = 0.2;
    made.keyPanSpeed = 30;
    made.addEventListener('start', () => (made.autoRotate = false));
    made.listenToKeyEvents(gl.domElement);
    return () => made.dispose();
  }, [camera, gl]);

  useEffect(() => {
    const { width, height } = size;
    // An upright phone gets a wider lens, or it would see only a strip of the front.
    camera.zoom = Math.min(1, Math.sqrt(width / height));
    camera.setViewOffset(width, height, width > 760 ? PANEL_WIDTH / 2 : 0, 0, width, height);
  }, [camera, size]);

  // This runs before the other callbacks of a frame, which read the camera.
  useFrame((_, elapsed) => {
    const [x, z] = [focus.x, focus.z].map((at) => MathUtils.clamp(at, -MAP.half, MAP.half));
    const rise = (heightAt(x, z) - focus.y) * Math.min(1, 3 * elapsed);
    const shift = new Vector3(x - focus.x, rise, z - focus.z);
    focus.add(shift);
    const { position } = camera;
    position.add(shift);
    position.y = Math.max(position.y, heightAt(position.x, position.z) + LEAST_HEIGHT);
    controls.current?.update(elapsed);
    camera.updateMatrixWorld();
  }, -1);
  return null;
}
