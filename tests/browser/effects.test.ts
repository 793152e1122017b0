import { expect, test } from 'vitest';
import { change, isCool, isLit, isWarm, share, takePicture, WHOLE } from './picture.js';
import { readout, settings, uploadsOf, useExamples, workerBlocks } from './site.js';

const open = useExamples();
const [webgpu, , , unisolatedWebgl2] = settings;

test('a kernel force runs on workers, and its colours are drawn from engine memory', async () => {
  const page = await open('effects/?scene=vortex&count=500000', webgpu);
  await expect.poll(() => workerBlocks(page)).toBeGreaterThan(0);
  await expect.poll(async () => share(await takePicture(page), WHOLE, isCool)).toBeGreaterThan(0.002);
  const [particles, colors] = await uploadsOf(page);
  expect([particles.isEngineMemory, colors]).toEqual([
    true,
    { bytes: (particles.bytes / 32) * 12, isEngineMemory: true },
  ]);
});

test('every scene runs without isolation, one after another', async () => {
  const page = await open('effects/?scene=silk&count=50000', unisolatedWebgl2);
  await expect.poll(async () => share(await takePicture(page), WHOLE, isLit)).toBeGreaterThan(0.02);
  const silk = await takePicture(page);
  await expect.poll(async () => change(silk, await takePicture(page), WHOLE)).toBeGreaterThan(0.02);
  expect(await readout(page, 'alive')).toBe(50_000);

  for (const [label, caption] of Object.entries({
    Rocket: 'Each rocket',
    Sparks: 'Five cones',
    Fire: 'Rings',
  })) {
    await page.getByLabel(label).check();
    await page.locator('#caption', { hasText: caption }).waitFor();
    await expect
      .poll(() => readout(page, 'alive'))
      .toSatisfy((alive: number) => alive > 100 && alive < 50_000);
  }
  await expect.poll(async () => share(await takePicture(page), WHOLE, isWarm)).toBeGreaterThan(0.002);
});
