// The units, their turrets and their shots. Each kind is one draw call, which the engine culls and packs.
import { useFrame } from '@react-three/fiber';
import { getStore, type World } from 'parvi';
import { useWorld } from 'parvi/react';
import { cull, pack, Transform } from 'parvi/scene';
import { useRef, type ReactNode } from 'react';
import * as THREE from 'three';
import { Selected } from '../selection.js';
import {
  Artillery,
  ArtilleryGun,
  Bullet,
  Infantry,
  Paint,
  Shell,
  Tank,
  TankTurret,
  Unit,
} from '../sim/traits.js';
import { OPTIONS, page, Sight } from '../state.js';
import { Instanced } from './instanced.js';
import { coatMaterial, MODELS, SHOTS } from './models.js';
import { pick } from './picking.js';

/** A software renderer pays for each instance as for a draw call. A draft with more units in view draws dots. */
const MOST_MODELS_IN_A_DRAFT = 2500;

const PAINT = [Paint, 'rgb'] as const;
const PARTS = [
  [Infantry, MODELS.soldier],
  [Tank, MODELS.tankHull],
  [TankTurret, MODELS.tankTurret],
  [Artillery, MODELS.carriage],
  [ArtilleryGun, MODELS.howitzer],
] as const;

const tracer = new THREE.MeshBasicMaterial({ color: 0xffe2a0 });
const ember = new THREE.MeshBasicMaterial({ color: 0xffb050 });
const marker = new THREE.RingGeometry(2.5, 3, 32).rotateX(-Math.PI / 2).translate(0, 0.3, 0);
const highlight = new THREE.MeshBasicMaterial({ depthTest: false, transparent: true, fog: false });

const room = Math.max(...OPTIONS.count);
const idRoom = new Uint32Array(room);
const viewProjection = new THREE.Matrix4();
const [positions, colors] = [0, 1].map(() => new THREE.BufferAttribute(new Float32Array(3 * room), 3));
const dots = new THREE.BufferGeometry().setAttribute('position', positions).setAttribute('color', colors);

function unitsInView(world: World, camera: THREE.Camera): Uint32Array {
  viewProjection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  return cull(world, [Unit], viewProjection, { radius: 2, out: idRoom });
}

function packDots(world: World, ids: Uint32Array): void {
  pack(getStore(world, Transform).position, ids, positions.array as Float32Array);
  pack(getStore(world, Paint).rgb, ids, colors.array as Float32Array);
  positions.needsUpdate = colors.needsUpdate = true;
  dots.setDrawRange(0, ids.length);
}

export function Armies({ isDraft }: { isDraft: boolean }): ReactNode {
  const world = useWorld();
  const models = useRef<THREE.Group>(null!);
  const points = useRef<THREE.Points>(null!);

  useFrame(({ camera }) => {
    // For a moment after a change of armies, this component still has the world that was destroyed.
    if (!world.isInitialized) return;
    const ids = unitsInView(world, camera);
    const asDots = isDraft && ids.length > MOST_MODELS_IN_A_DRAFT;
    if (asDots) packDots(world, ids);
    [points.current.visible, models.current.visible] = [asDots, !asDots];
    page.set(Sight, { units: ids.length, asDots });
  });

  return (
    <>
      <group ref={models}>
        {PARTS.map(([prefab, geometry]) => (
          <Instanced
            key={geometry.uuid}
            world={world}
            of={prefab}
            geometry={geometry}
            material={coatMaterial}
            color={PAINT}
            castShadow
            onPick={(event, entity) => pick(world, event, entity)}
          />
        ))}
        <Instanced world={world} of={Bullet} geometry={SHOTS.bullet} material={tracer} />
      </group>
      <Instanced world={world} of={Shell} geometry={SHOTS.shell} material={ember} />
      <Instanced world={world} of={Selected} geometry={marker} material={highlight} renderOrder={3} />
      <points ref={points} geometry={dots} position-y={1.2} frustumCulled={false}>
        <pointsMaterial vertexColors size={2.6} color={0xe0e0e0} />
      </points>
    </>
  );
}
