import type { Page } from 'playwright-core';
import type { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { expectBothArmies, expectLosses, isBlue, isRed } from '../support/battle.js';
import { change, takePicture, WHOLE, type Pixel } from './picture.js';
import { readout, settings, uploadsOf, useExamples } from './site.js';

const open = useExamples();
const [, , isolated, unisolated] = settings;

const press = (page: Page, name: string) => page.getByRole('button', { name }).click();

/** Waits until a frame has begun and ended, so that what was asked for is done and drawn. */
async function nextPicture(page: Page): Promise<PNG> {
  for (let frame = 0; frame < 2; frame++) await uploadsOf(page);
  return takePicture(page);
}

/** The battle's tick, and a hash of all that its codec saves. */
function stateOf(page: Page): Promise<{ tick: number; hash: string }> {
  return page.evaluate(`import('/battle/state.ts').then(async ({ page, Current }) => {
    const { battle } = page.get(Current);
    const hash = await crypto.subtle.digest('SHA-256', battle.save().slice());
    return { tick: battle.counts().tick, hash: String(new Uint8Array(hash)) };
  })`);
}

/** The middle one of the pixels that have a colour. */
function findPixel({ width, height, data }: PNG, passes: (pixel: Pixel) => boolean): [number, number] {
  const found = Array.from({ length: width * height }, (_, at) => at).filter((at) =>
    passes([data[4 * at], data[4 * at + 1], data[4 * at + 2]]),
  );
  const at = found[found.length >> 1];
  return [at % width, Math.floor(at / width)];
}

/** From here on the page's meshes are only counted, since drawing the full picture takes seconds with no GPU. */
const COUNT_DRAWS = `
  WebGL2RenderingContext.prototype.drawElements = () => {};
  WebGL2RenderingContext.prototype.drawElementsInstanced = (...args) => void draws.push(args[4]);
  draws = [];`;

/** The instances in the largest draw of the next frame that has any. */
function largestDraw(page: Page): Promise<number> {
  return page.evaluate(`(async () => {
    for (draws = []; draws.length === 0; ) await new Promise(requestAnimationFrame);
    return Math.max(...draws);
  })()`);
}

test('two armies are drawn from engine memory and fight, and a rewind gives the saved state and picture', async () => {
  const page = await open('battle/', isolated);
  expect(await page.locator('.note').innerText()).toContain('This browser has no GPU');
  await expectBothArmies(page);
  expect((await uploadsOf(page)).map(({ isEngineMemory }) => isEngineMemory)).not.toContain(false);
  await expectLosses(page);
  expect(await readout(page, 'step')).toBeGreaterThan(0);

  await press(page, 'Pause');
  await press(page, 'Save');
  const savedPicture = await nextPicture(page);
  const saved = await stateOf(page);
  const savedUnits = await readout(page, 'alive');
  expect(savedUnits).toBeLessThan(2000);

  await press(page, 'Resume');
  await expect.poll(() => readout(page, 'alive')).not.toBe(savedUnits);
  await press(page, 'Pause');
  expect(change(savedPicture, await nextPicture(page), WHOLE)).toBeGreaterThan(0.002);
  expect((await stateOf(page)).hash).not.toBe(saved.hash);

  await press(page, 'Rewind');
  expect(change(savedPicture, await nextPicture(page), WHOLE)).toBe(0);
  expect(await stateOf(page)).toEqual(saved);
  expect(await readout(page, 'alive')).toBe(savedUnits);
});

test('a click selects a unit and a drag does not, and the card follows the unit until it dies', async () => {
  const page = await open('battle/', isolated);
  const title = page.locator('.unit h2');
  await press(page, 'Pause');
  await press(page, 'Rewind');
  const picture = await nextPicture(page);
  await page.mouse.click(...findPixel(picture, isBlue));
  await title.getByText('blue').waitFor();
  const [x, y] = findPixel(picture, isRed);
  await page.mouse.click(x, y);
  await title.getByText('red').waitFor();

  // The drag ends on the same blue unit that it starts on, since the ground moves with the pointer.
  const [blueX, blueY] = findPixel(picture, isBlue);
  await page.mouse.move(blueX, blueY);
  await page.mouse.down();
  await page.mouse.move(blueX + 20, blueY);
  await page.mouse.up();
  expect(change(picture, await nextPicture(page), WHOLE)).toBeGreaterThan(0.05);
  expect(await title.textContent()).toMatch(/^red/);

  const setHealth = (health: number) =>
    page.evaluate(`(async () => {
      const [{ page, Current }, { Selected }, { Unit }] = await Promise.all(
        ['state', 'selection', 'sim/traits'].map((name) => import('/battle/' + name + '.ts')),
      );
      page.get(Current).battle.world.queryFirst(Selected).set(Unit, { health: ${health} });
    })()`);
  await setHealth(10);
  await expect.poll(() => readout(page, 'health')).toBe(10);
  // From here on it is the compiled systems that change the unit.
  await press(page, 'Resume');
  await page.locator('#state', { hasText: 'retreat' }).waitFor();
  await setHealth(-1000);
  await page
    .getByRole('status')
    .getByText(/^The red .* is gone/)
    .waitFor({ state: 'attached' });

  await press(page, 'Select a unit');
  await title.waitFor();
});

test('without isolation, large armies are dots in a draft and culled models in the full picture', async () => {
  const page = await open('battle/', unisolated);
  expect(await page.locator('#threads-row:disabled + .note').innerText()).toContain('Cross-Origin');
  await press(page, 'Pause');
  await page.getByLabel('25k').check();
  await expect.poll(() => readout(page, 'alive')).toBe(25_000);
  await page.getByText('Units are dots').waitFor();
  await expectBothArmies(page);
  expect(page.url()).toContain('count=25000');

  await page.evaluate(COUNT_DRAWS);
  await page.getByLabel('Full').check();
  await expect.poll(() => largestDraw(page)).toBeGreaterThan(5000);
  const [inView, drawn] = [await readout(page, 'drawn'), await largestDraw(page)];
  expect(inView).toBeLessThan(25_000);
  await page.mouse.move(200, 250);
  for (let turn = 0; turn < 3; turn++) await page.mouse.wheel(0, -1000);
  await expect.poll(() => readout(page, 'drawn')).toBeLessThan(inView / 2);
  expect(await largestDraw(page)).toBeLessThan(drawn / 2);
});
