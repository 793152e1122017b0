// What both the served Battle page and the one that is built against the tarball are asked.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { share, takePicture, WHOLE, type Pixel } from '../browser/picture.js';

export const isRed = ([red, green, blue]: Pixel) => red > 110 && red > 2 * green && red > 2 * blue;
export const isBlue = ([red, , blue]: Pixel) => blue > 110 && blue > 2 * red;

export async function expectBothArmies(page: Page): Promise<void> {
  await expect
    .poll(async () => {
      const picture = await takePicture(page);
      return Math.min(share(picture, WHOLE, isRed), share(picture, WHOLE, isBlue));
    })
    .toBeGreaterThan(0.005);
}

export async function expectLosses(page: Page): Promise<void> {
  for (const team of ['red', 'blue']) await page.locator(`#${team}-losses`, { hasText: /[1-9]/ }).waitFor();
}
