// A picture of how burnt the ground is, which the terrain's shader reads.
import { DataTexture, LinearFilter, RedFormat } from 'three';
import { MAP } from './sim/terrain.js';

const SIZE = 1024;
const PIXELS_PER_METRE = SIZE / (2 * MAP.half);
/** Each tick fades one band of the picture. The picture is uploaded only after some of them, to spare the GPU. */
const [BANDS, BANDS_PER_UPLOAD] = [16, 4];

export const scorchPixels = new Uint8Array(SIZE * SIZE);
export const scorchMap = new DataTexture(scorchPixels, SIZE, SIZE, RedFormat);
scorchMap.magFilter = scorchMap.minFilter = LinearFilter;

let band = 0;

/** Lets the grass grow back, in about two minutes. */
export function fadeScorch(): void {
  band = (band + 1) % BANDS;
  const length = scorchPixels.length / BANDS;
  for (let at = band * length; at < (band + 1) * length; at++) if (scorchPixels[at] > 0) scorchPixels[at]--;
  if (band % BANDS_PER_UPLOAD === 0) scorchMap.needsUpdate = true;
}

/** Darkens a disc around each of the places, which are x, y, z, x, y, z… A `depth` of 1 burns its middle black. */
export function scorch(places: number[], radius: number, depth: number): void {
  const reach = radius * PIXELS_PER_METRE;
  for (let at = 0; at < places.length; at += 3) {
    const [u, v] = [places[at], places[at + 2]].map((metres) => (metres + MAP.half) * PIXELS_PER_METRE - 0.5);
    // The outermost pixels stay clear, since the land beyond the map repeats them.
    for (let row = Math.max(1, Math.ceil(v - reach)); row < Math.min(SIZE - 1, v + reach); row++) {
      for (let column = Math.max(1, Math.ceil(u - reach)); column < Math.min(SIZE - 1, u + reach); column++) {
        const share = depth * Math.max(0, 1 - ((column - u) ** 2 + (row - v) ** 2) / reach ** 2);
        scorchPixels[row * SIZE + column] += (255 - scorchPixels[row * SIZE + column]) * share;
      }
    }
  }
}
