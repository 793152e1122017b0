// Everything in the picture but the armies: the land, and what the fighting leaves on it.
import { useWorld } from 'parvi/react';
import { Transform } from 'parvi/scene';
import { createParticleView } from 'parvi/three';
import { useEffect, useMemo, type ReactNode } from 'react';
import { paintPuffs, TILES } from '../../shared/render/puffs.js';
import { Wreck, wrecks } from '../aftermath.js';
import { fire, smoke } from '../fire-and-smoke.js';
import { Instanced } from './instanced.js';
import { landGeometry, landMaterial, plantWoods } from './landscape.js';
import { coatMaterial, MODELS } from './models.js';
import { pick } from './picking.js';

const woods = plantWoods();

export function Field({ isDraft }: { isDraft: boolean }): ReactNode {
  const world = useWorld();
  const land = useMemo(() => landGeometry(isDraft ? 3 : 1), [isDraft]);
  useEffect(() => () => land.dispose(), [land]);
  const puffs = useMemo(() => ({ map: paintPuffs(), tiles: TILES }), []);
  const smokeView = useMemo(() => createParticleView(smoke, puffs), [puffs]);
  const fireView = useMemo(() => createParticleView(fire, { ...puffs, blending: 'additive' }), [puffs]);
  return (
    <>
      <mesh
        geometry={land}
        material={landMaterial}
        castShadow
        receiveShadow
        onClick={(event) => pick(world, event)}
      />
      {!isDraft && (
        <Instanced world={woods} of={Transform} geometry={MODELS.tree} material={coatMaterial} castShadow />
      )}
      <Instanced world={wrecks} of={Wreck} geometry={MODELS.wreck} material={coatMaterial} castShadow />
      <primitive object={smokeView} renderOrder={1} />
      <primitive object={fireView} renderOrder={2} />
    </>
  );
}
