import { CanvasTexture, SRGBColorSpace, type Texture } from 'three';

export const TILES = [4, 4] as const;

const TILE_SIZE = 64;
const LUMPS = 22;

/** A flipbook of a puff of smoke that drifts apart. Each lump is lit from above. */
export function paintPuffs(): Texture {
  const [columns, rows] = TILES;
  const context = new OffscreenCanvas(columns * TILE_SIZE, rows * TILE_SIZE).getContext('2d')!;
  for (let tile = 0; tile < columns * rows; tile++) {
    const age = tile / (columns * rows - 1);
    context.setTransform(TILE_SIZE, 0, 0, TILE_SIZE, 0, 0);
    context.translate((tile % columns) + 0.5, Math.floor(tile / columns) + 0.5);
    for (let lump = LUMPS - 1; lump >= 0; lump--) {
      const [angle, out] = [
        2.4 * lump + 0.5 * age * (lump % 3),
        Math.sqrt(lump / LUMPS) * (0.22 + 0.08 * age),
      ];
      const [x, y, radius] = [out * Math.cos(angle), out * Math.sin(angle), 0.19 - 0.015 * (lump % 4)];
      const light = 215 - 210 * y;
      const shade = context.createRadialGradient(x, y - 0.3 * radius, 0, x, y, radius);
      shade.addColorStop(0, `rgb(${light} ${light} ${light} / ${0.95 - 0.4 * age})`);
      shade.addColorStop(0.6, `rgb(${0.8 * light} ${0.8 * light} ${0.8 * light} / ${0.6 - 0.35 * age})`);
      shade.addColorStop(1, `rgb(${0.7 * light} ${0.7 * light} ${0.7 * light} / 0)`);
      context.fillStyle = shade;
      context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    }
  }
  return Object.assign(new CanvasTexture(context.canvas), { colorSpace: SRGBColorSpace });
}
