import { ChildOf, getEntity, setNames, trait, type Entity, type World } from 'parvi';
import { Transform } from 'parvi/scene';
import { spatialIndex } from 'parvi/spatial';
import type { Vector3 } from 'three';
import { Unit } from './sim/traits.js';

/** On the one unit that the HUD shows. The battle's codec does not name it, so it changes no save. */
export const Selected = trait();
setNames({ Selected });

const units = spatialIndex([Unit], { at: [Transform, 'position'] });

/** Selects a unit, or the vehicle that a turret stands on. With `undefined`, it selects nothing. */
export function select(world: World, entity: Entity | undefined): void {
  world.queryFirst(Selected)?.remove(Selected);
  (entity?.targetFor(ChildOf) ?? entity)?.add(Selected);
}

export function nearestUnit(world: World, { x, y, z }: Vector3, within?: number): Entity | undefined {
  units.update(world);
  const id = units.nearest(world, [x, y, z], { count: 1, within }).at(0);
  return id === undefined ? undefined : getEntity(world, id);
}
