import { expect, test } from 'vitest';
import { change, isCool, isLit, isWarm, share, takePicture, WHOLE } from './picture.js';
import { readout, settings, uploadsOf, useExamples, workerBlocks } from './site.js';

const open = useExamples();
const [, , webgl2, unisolatedWebgl2] = settings;

test('a kernel force runs on workers, and its colours are drawn from engine memory', async () => {
  const page = await open('effects/?scene=vortex&count=200000', webgl2);
  await expect.poll(() => workerBlocks(page)).toBeGreaterThan(0);
  await expect.poll(async () => share(await takePicture(page), WHOLE, isCool)).toBeGreaterThan(0.002);
  const uploads = await uploadsOf(page);
  expect(uploads.filter(({ isEngineMemory }) => isEngineMemory).map(({ bytes }) => bytes)).toEqual([
    200_000 * 32,
    200_000 * 12,
  ]);
});

test('the smoke looks different without the depth sort', async () => {
  const page = await open('effects/?scene=silk&count=10000', webgl2);
  // With the clock stopped, each change of a control gives the same prewarmed smoke.
  await page.evaluate(
    `{ const ask = requestAnimationFrame; requestAnimationFrame = (then) => ask(() => then(0)); }`,
  );
  const pictures = [];
  for (const label of ['Smoke', 'Off', 'On']) {
    await page.getByLabel(label, { exact: true }).check();
    await uploadsOf(page);
    pictures.push(await takePicture(page));
  }
  expect(share(pictures[0], WHOLE, isCool)).toBeGreaterThan(0.01);
  expect(change(pictures[0], pictures[2], WHOLE)).toBeLessThan(0.001);
  expect(change(pictures[0], pictures[1], WHOLE)).toBeGreaterThan(0.01);
});

test('every scene runs without isolation, one after another', async () => {
  const page = await open('effects/?scene=silk&count=10000', unisolatedWebgl2);
  await expect.poll(async () => share(await takePicture(page), WHOLE, isLit)).toBeGreaterThan(0.02);
  const silk = await takePicture(page);
  await expect.poll(async () => change(silk, await takePicture(page), WHOLE)).toBeGreaterThan(0.02);
  expect(await readout(page, 'alive')).toBe(10_000);
  // Each column of the store is a vertex buffer.
  expect(await uploadsOf(page)).toEqual(Array(2).fill({ bytes: 10_000 * 12, isEngineMemory: true }));

  for (const [label, caption] of Object.entries({
    Rocket: 'Each rocket',
    Sparks: 'Five cones',
    Fire: 'Rings',
  })) {
    await page.getByLabel(label).check();
    await page.locator('#caption', { hasText: caption }).waitFor();
    await expect
      .poll(() => readout(page, 'alive'))
      .toSatisfy((alive: number) => alive > 100 && alive < 10_000);
  }
  await expect.poll(async () => share(await takePicture(page), WHOLE, isWarm)).toBeGreaterThan(0.002);
});
