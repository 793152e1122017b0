import type { Browser, Page, WebSocketRoute } from 'playwright-core';
import type { ViteDevServer } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { launchChromium, watchForErrors } from '../support/chromium.js';
import { isWarm, share, takePicture, WHOLE } from './picture.js';
import { readout, serveExamples } from './site.js';

let vite: ViteDevServer;
let browser: Browser;

beforeAll(async () => {
  [vite, browser] = await Promise.all([serveExamples(false), launchChromium({ webgpu: false })]);
});

afterAll(async () => {
  await browser.close();
  await vite.close();
});

/**
 * What the codec names of the entities in `sight`, with no ids, since each world has its own. Places are rounded to
 * the server's step. It also runs in a page.
 */
function contentsOf(world: any, protocol: any, sight?: any): string[] {
  const { Position, Ripple, Pad, Pellet, Chases, Clock, Koi } = protocol;
  const placeOf = (entity: any) => {
    if (entity === undefined) return undefined;
    const { x, y } = entity.get(Position);
    const { left = x, top = y, width = 0, height = 0 } = sight ?? {};
    const isSeen = x >= left && x <= left + width && y >= top && y <= top + height;
    // The large number rounds a tie to even.
    return isSeen ? [x, y].map((value) => value * 4 + 1.5 * 2 ** 52 - 1.5 * 2 ** 52) : undefined;
  };
  const rows = world
    .query(Position)
    .filter(placeOf)
    .map((entity: any) => {
      const parts = [Ripple, Pad, Koi].map((trait) => entity.get(trait));
      return [placeOf(entity), ...parts, entity.has(Pellet), placeOf(entity.targetFor(Chases))];
    });
  const rounded = (_: string, value: unknown) => (typeof value === 'number' ? Math.fround(value) : value);
  return [world.get(Clock), ...rows].map((row) => JSON.stringify(row, rounded)).sort();
}

/** What the server has where a page looks, or everywhere. */
async function onServer(page?: Page): Promise<string[]> {
  return contentsOf(
    (await vite.ssrLoadModule('/pond/server.ts')).world,
    await vite.ssrLoadModule('/pond/protocol.ts'),
    await page?.evaluate(`import('/pond/camera.ts').then(({ camera }) => camera.sight())`),
  );
}

const onPage = (page: Page): Promise<string[]> =>
  page.evaluate(`Promise.all([import('/pond/link.ts'), import('/pond/protocol.ts')])
    .then(([{ world }, protocol]) => (${String(contentsOf)})(world, protocol))`);

const statusIs = (page: Page, text: string) => page.locator('#status', { hasText: text }).waitFor();

async function openPond(prepare?: (page: Page) => Promise<unknown>) {
  const page = await browser.newPage({ viewport: { width: 800, height: 420 } });
  const errors = watchForErrors(page);
  onTestFinished(() => page.close());
  // Few frames, and on the CPU: drawing through a software GPU would take most of the test's time.
  await page.addInitScript(`{
    window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 300);
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      return getContext.call(this, kind, { willReadFrequently: true });
    };
  }`);
  await prepare?.(page);
  await page.goto(`${vite.resolvedUrls!.local[0]}pond/`);
  await statusIs(page, 'Live');
  return { page, errors };
}

async function press(page: Page, name: string, thenShows?: string): Promise<void> {
  await page.getByRole('button', { name }).dispatchEvent('click');
  if (thenShows) await page.getByRole('button', { name: thenShows }).waitFor();
}

test('two pages mirror what is near each, through a late start, a reconnect and a lost diff', async () => {
  const { page: first, errors: firstErrors } = await openPond();
  await expect.poll(() => readout(first, 'tick')).toBeGreaterThan(5);
  await expect.poll(async () => share(await takePicture(first), WHOLE, isWarm)).toBeGreaterThan(0.005);

  // The late page's messages pass through the test, which can lose one or drop the connection.
  let route: WebSocketRoute;
  let [connections, toLose] = [0, 0];
  const { page: second, errors: secondErrors } = await openPond((page) =>
    page.routeWebSocket('**/pond/socket', (client) => {
      connections++;
      route = client;
      client.connectToServer().onMessage((message) => (toLose > 0 ? toLose-- : client.send(message)));
    }),
  );
  const bothMatch = async () => {
    for (const page of [first, second]) await expect.poll(() => onPage(page)).toEqual(await onServer(page));
    return onServer(first);
  };

  await press(second, 'Pause', 'Resume');
  await second.mouse.click(250, 210);
  await expect.poll(() => readout(first, 'pellets')).toBe(5);
  const beforeCut = await bothMatch();
  expect(beforeCut.length).toBeGreaterThan(15);
  expect(beforeCut.length).toBeLessThan((await onServer()).length / 3);

  // While the first page is away, pellets are eaten and others thrown.
  await first.getByLabel('Pulled out').check();
  expect(await first.locator('.panel button:enabled').allInnerTexts()).toEqual(['New window']);
  expect(await first.locator('.hint').isVisible()).toBe(false);
  await press(second, 'Resume', 'Pause');
  await expect.poll(() => readout(second, 'pellets')).toBeLessThan(5);
  await press(second, 'Feed');
  await press(second, 'Pause', 'Resume');
  expect(await onPage(first)).toEqual(beforeCut);
  await first.getByLabel('Plugged in').check();
  await statusIs(first, 'Live');
  expect(await first.locator('button:disabled').count()).toBe(0);
  expect(await bothMatch()).not.toEqual(beforeCut);

  await press(first, 'Resume', 'Pause');
  await route!.close();
  await expect.poll(() => connections).toBe(2);
  await statusIs(second, 'Live');
  expect(secondErrors).toEqual([]);
  toLose = 1;
  await expect.poll(() => connections).toBe(3);
  await statusIs(second, 'Live');
  await press(second, 'Pause', 'Resume');
  const beforeDrag = await bothMatch();

  // A drag moves one page's view, and throws no food.
  const wholePond = await onServer();
  await second.mouse.move(450, 330);
  await second.mouse.down();
  await second.mouse.move(50, 100, { steps: 2 });
  await second.mouse.up();
  expect(await bothMatch()).toEqual(beforeDrag);
  expect(await onPage(second)).not.toEqual(beforeDrag);
  expect(await onServer()).toEqual(wholePond);

  await expect.poll(() => readout(first, 'rate'), { timeout: 5000 }).toBeGreaterThan(100);
  expect(await readout(first, 'diff')).toBeLessThan((await readout(first, 'full')) / 4);
  expect(firstErrors).toEqual([]);
  expect(secondErrors).toEqual([expect.stringContaining('parvi: ')]);
});

test('a koi glides between messages', async () => {
  const [{ createWorld }, { Koi, Position }, { Drawn, glide, withGlide }] = await Promise.all(
    ['parvi', '/pond/protocol.ts', '/pond/glide.ts'].map((name) => vite.ssrLoadModule(name)),
  );
  const world = createWorld();
  withGlide(world, 0, () => world.spawn(Koi, Position({ x: 100 })));
  const koi = world.queryFirst(Koi);
  withGlide(world, 1000, () => koi.set(Position, { x: 110 }));
  const [start, early, late, end] = [1000, 1020, 1040, 2000].map(
    (now) => (glide(world, now), koi.get(Drawn).x),
  );
  expect([start, end]).toEqual([100, 110]);
  expect(early).toBeGreaterThan(start);
  expect(late - early).toBeCloseTo(early - start);
});

test('a double click opens one window', async () => {
  const { page } = await openPond((page) => page.addInitScript('windows = 0; open = () => windows++'));
  await page.getByRole('button', { name: 'New window' }).dblclick();
  expect(await page.evaluate('windows')).toBe(1);
});

test("the server turns away a bad command and another site's page, and goes on", async () => {
  const closeCode = (options: { origin?: string }, bytes: Uint8Array) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`${vite.resolvedUrls!.local[0]}pond/socket`, options);
      socket.once('open', () => socket.send(bytes));
      socket.on('error', () => {}).on('close', resolve);
    });
  expect(await closeCode({ origin: 'http://elsewhere.invalid' }, Uint8Array.of(9))).toBe(1006);
  expect(await closeCode({}, Uint8Array.of(1, 0))).toBe(1008);
  expect(await closeCode({}, Uint8Array.of(9))).toBe(1008);
});
