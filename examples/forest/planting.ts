import { addEntity, IsA, type World } from 'parvi';
import { Growing, Palette, Place } from './components.js';
import { heightAt, isFertile, noise, RADIUS } from './island.js';
import { species, type Species } from './prefabs.js';

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const AUTUMN_GOLD = 0xf0b030;
const LOWLAND: Species[] = ['Oak', 'Birch', 'Maple', 'Apple', 'Birch', 'Oak', 'Spruce'];

export interface Spot {
  x: number;
  z: number;
}

/** One call makes the whole tree. Whatever stands beside the prefab overrides its defaults. */
export function plant(world: World, name: Species | 'Mixed', { x, z }: Spot, scale: number): number {
  const chance = (n: number) => noise(x * 3 + z * 7 + n);
  const y = heightAt(x, z);
  const native = y + chance(1) > 1.4 ? 'Spruce' : LOWLAND[Math.floor(chance(2) * LOWLAND.length)];
  return addEntity(
    world,
    IsA(species[name === 'Mixed' ? native : name]),
    Place({ x, y: y - 0.08, z, turn: chance(3) * 2 * Math.PI, scale: scale * (0.7 + 0.55 * chance(4)) }),
    name === 'Mixed' && chance(5) < 0.12 ? Palette({ leaf: AUTUMN_GOLD }) : Palette,
    Growing,
  );
}

/** Spreads spots over the dry land as a sunflower spreads its seeds, and then shakes them a little. */
export function evenSpots(count: number): Spot[] {
  for (let seeds = count; ; seeds++) {
    const spots = Array.from({ length: seeds }, (_, i) => {
      const reach = (RADIUS - 0.6) * Math.sqrt((i + noise(i)) / seeds);
      const angle = i * GOLDEN_ANGLE + (noise(-i) - 0.5) / Math.sqrt(i + 1);
      return { x: reach * Math.cos(angle), z: reach * Math.sin(angle) };
    }).filter(({ x, z }) => isFertile(x, z));
    if (spots.length >= count) return spots.slice(0, count);
  }
}

export function randomSpot(): Spot {
  const [x, z] = [0, 0].map(() => (2 * Math.random() - 1) * RADIUS);
  return isFertile(x, z) ? { x, z } : randomSpot();
}
