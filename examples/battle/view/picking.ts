import { events, type EventManager, type RootStore, type ThreeEvent } from '@react-three/fiber';
import type { Entity, World } from 'parvi';
import { nearestUnit, select } from '../selection.js';

/** A pointer that moves further than this many pixels is moving the camera. */
const CLICK_SLACK = 5;
/** How far from a unit a click on the ground still selects it, as a share of the distance from the camera. */
const REACH = 0.03;

/** By default each turn of the wheel casts a ray at all that can be clicked, which would make zooming stutter. */
export function eventsWithoutWheel(store: RootStore): EventManager<HTMLElement> {
  const manager = events(store);
  return { ...manager, handlers: { ...manager.handlers!, onWheel: () => {} } };
}

/** Selects the unit that was hit. Units are small and move, so a click beside one selects it too. */
export function pick(world: World, event: ThreeEvent<MouseEvent>, hit?: Entity): void {
  event.stopPropagation();
  if (event.delta > CLICK_SLACK) return;
  select(world, hit ?? nearestUnit(world, event.point, 1 + REACH * event.distance));
}
