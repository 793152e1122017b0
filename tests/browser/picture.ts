import type { Page } from 'playwright-core';
import { PNG } from 'pngjs';

export type Pixel = readonly [red: number, green: number, blue: number];

/** Left, top, right and bottom, as fractions of the picture. */
export type Area = readonly [number, number, number, number];

export const WHOLE: Area = [0, 0, 1, 1];

export const isLit = (pixel: Pixel) => Math.max(...pixel) > 90;
export const isWarm = ([red, , blue]: Pixel) => red > 120 && red > blue + 20;
export const isCool = ([red, , blue]: Pixel) => blue > 120 && blue > red + 40;

/** What a user sees of the scene: the canvas to the left of the panel, with no text over it. */
export async function takePicture(page: Page): Promise<PNG> {
  const { width, height } = page.viewportSize()!;
  const clip = { x: 0, y: 0, width: width - 304, height };
  return PNG.sync.read(
    await page.screenshot({ clip, style: 'nav, .hint, main { display: none !important }' }),
  );
}

function pixelsIn({ width, height, data }: PNG, [left, top, right, bottom]: Area): Pixel[] {
  const pixels: Pixel[] = [];
  for (let y = Math.floor(top * height); y < bottom * height; y++) {
    for (let x = Math.floor(left * width); x < right * width; x++) {
      const at = (y * width + x) * 4;
      pixels.push([data[at], data[at + 1], data[at + 2]]);
    }
  }
  return pixels;
}

/** The fraction of an area's pixels that pass a test. */
export function share(picture: PNG, area: Area, passes: (pixel: Pixel) => boolean): number {
  const pixels = pixelsIn(picture, area);
  return pixels.filter(passes).length / pixels.length;
}

/** The fraction of an area's pixels that plainly differ between two pictures. */
export function change(before: PNG, after: PNG, area: Area): number {
  const later = pixelsIn(after, area);
  const differs = (pixel: Pixel, i: number) =>
    pixel.some((value, channel) => Math.abs(value - later[i][channel]) > 24);
  return pixelsIn(before, area).filter(differs).length / later.length;
}
