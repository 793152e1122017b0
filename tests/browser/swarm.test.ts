import { describe, expect, test } from 'vitest';
import { change, isCool, isLit, isWarm, share, takePicture, WHOLE } from './picture.js';
import { readout, settings, uploadsOf, useExamples } from './site.js';

const open = useExamples();

describe.for(settings)('on $backend, isolated: $isolated', (setting) => {
  test('entities move, and are drawn from their columns', async () => {
    const page = await open('swarm/?count=50000', setting);
    await expect.poll(async () => share(await takePicture(page), WHOLE, isCool)).toBeGreaterThan(0.02);
    const picture = await takePicture(page);
    expect(share(picture, WHOLE, isWarm)).toBeGreaterThan(0.005);
    expect(share(picture, [0, 0, 0.1, 0.1], isLit)).toBe(0);
    await expect.poll(async () => change(picture, await takePicture(page), WHOLE)).toBeGreaterThan(0.05);

    expect(await readout(page, 'alive')).toBe(50_000);
    expect(await uploadsOf(page)).toEqual(Array(4).fill({ bytes: 200_000, isEngineMemory: true }));
  });
});

const [, , webgl2] = settings;

test.for(['records', 'columns'])(
  'the loop over %s passes over frozen entities until they thaw',
  async (loop) => {
    const page = await open(`swarm/?count=10000&frozen=all&loop=${loop}`, webgl2);
    await expect.poll(async () => share(await takePicture(page), WHOLE, isLit)).toBeGreaterThan(0.02);
    const still = await takePicture(page);
    for (let frame = 0; frame < 3; frame++) await uploadsOf(page);
    expect(change(still, await takePicture(page), WHOLE)).toBe(0);

    await page.getByLabel('None').check();
    await expect.poll(async () => change(still, await takePicture(page), WHOLE)).toBeGreaterThan(0.05);
  },
);

test('a larger count grows the columns, and the navigation bar leads to the other page', async () => {
  const page = await open('swarm/?count=10000', webgl2);
  await page.getByLabel('200k').check();
  await expect.poll(() => uploadsOf(page)).toEqual(Array(4).fill({ bytes: 800_000, isEngineMemory: true }));

  await page.getByRole('link', { name: 'Fountain' }).click();
  await expect.poll(() => page.locator('[aria-current=page]').innerText()).toBe('Fountain');
});
