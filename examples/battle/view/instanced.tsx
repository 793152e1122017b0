import type { ThreeEvent } from '@react-three/fiber';
import type { AnyComponent, Entity, World } from 'parvi';
import { createInstances, type InstancesOptions } from 'parvi/three';
import { useEffect, useMemo, type ReactNode } from 'react';
import type { BufferGeometry, Material } from 'three';

interface Props extends Pick<InstancesOptions, 'color'> {
  world: World;
  /** Each entity that has this is drawn. */
  of: AnyComponent;
  geometry: BufferGeometry;
  material: Material;
  castShadow?: boolean;
  renderOrder?: number;
  onPick?: (event: ThreeEvent<MouseEvent>, entity: Entity | undefined) => void;
}

/** One draw call for any number of entities. They spawn, move and die without a render of this component. */
export function Instanced({ world, of, geometry, material, color, onPick, ...rest }: Props): ReactNode {
  const instances = useMemo(
    () => createInstances(world, [of], geometry, material, { color }),
    [world, of, geometry, material, color],
  );
  useEffect(() => () => instances.dispose(), [instances]);
  const onClick = onPick && ((event: ThreeEvent<MouseEvent>) => onPick(event, instances.entityOf(event)));
  return <primitive object={instances} onClick={onClick} {...rest} />;
}
