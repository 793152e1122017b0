import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { share, WHOLE, type Pixel } from './picture.js';
import { readout, settings, useExamples } from './site.js';

const open = useExamples();
const [, , isolated] = settings;

const isFoe = ([red, green, blue]: Pixel) => red > 150 && red > 2.5 * green && blue > green;

test('the ship is steered and scores, a touch rewinds the game, and the last one ends it', async () => {
  const page = await open('arena/', isolated);
  const place = () => page.evaluate<number[]>(`import('/arena/game.ts').then((game) => game.shipBody().at)`);
  expect(await page.getByRole('button').allInnerTexts()).toEqual(['Play', 'Inspector']);
  await page.getByRole('button', { name: 'Play' }).dblclick();

  await page.keyboard.down('KeyD');
  await expect.poll(async () => (await place())[0]).toBeGreaterThan(0.5);
  await page.keyboard.up('KeyD');
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(300, 200);
  await expect.poll(async () => (await place())[1]).toBeGreaterThan(0.5);
  await page.mouse.up();
  await page.locator('#nova:enabled').waitFor();
  await page.keyboard.press('Space');
  await page.locator('#nova:disabled').waitFor();

  // To save time, the rest is stepped with no frames between. A ship at rest is soon hit by a comet.
  const [atTouch, afterRewind] = await page.evaluate<{ steps: number; score: number }[]>(`(async () => {
    const [{ game, step, world }, { Run }] = [await import('/arena/game.ts'), await import('/arena/traits.ts')];
    const finish = (phase) => {
      while (game.phase === phase) step(1 / 60, [0, 0], false);
      return world.get(Run);
    };
    const runs = [finish('playing'), finish('rewinding')];
    while (game.phase !== 'over') finish(game.phase);
    return runs;
  })()`);
  expect((atTouch.steps - afterRewind.steps) / 60).toBeCloseTo(3, 0);
  expect(afterRewind.score).toBeLessThan(atTouch.score);

  await page.getByText('Game over').waitFor();
  expect(await readout(page, 'score')).toBeGreaterThan(0);
  expect(await readout(page, 'rewinds')).toBe(0);
  await page.addStyleTag({ content: 'main { opacity: 0 }' });
  expect(share(PNG.sync.read(await page.screenshot()), WHOLE, isFoe)).toBeGreaterThan(0.0002);

  await page.keyboard.press('Enter');
  await expect.poll(() => readout(page, 'rewinds')).toBe(3);
  expect(await place()).toEqual([0, 0]);
});
