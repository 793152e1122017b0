// What holds for every example page. Few frames are drawn, since a software renderer makes them slow.
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import type { ViteDevServer } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { pages } from '../../examples/pages.js';
import { launchChromium, watchForErrors } from '../support/chromium.js';
import { serveExamples } from './site.js';

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };
const NO_FRAMES = 'requestAnimationFrame = () => 0';
/** Five frames a second, and room in the list of requests for every module of the source. */
const FEW_FRAMES = `performance.setResourceTimingBufferSize(5000);
  requestAnimationFrame = (then) => setTimeout(() => then(performance.now()), 200);
  cancelAnimationFrame = (id) => clearTimeout(id);`;
const NO_WEBGL = `for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) prototype.getContext = () => null`;

let server: ViteDevServer;
let browser: Browser;

beforeAll(async () => {
  [server, browser] = await Promise.all([serveExamples(false), launchChromium({ webgpu: false })]);
});

afterAll(async () => {
  await browser.close();
  await server.close();
});

async function open(path: string, options: BrowserContextOptions, script: string): Promise<Page> {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  await page.addInitScript(script);
  await page.goto(server.resolvedUrls!.local[0] + path);
  return page;
}

/**
 * Runs in the page. Lists the parts that cover each other or leave the window, at each size. A copy of the page
 * in a frame is measured, which changes size far faster than a window does.
 */
async function layoutFaults(): Promise<string[]> {
  const copy = document.documentElement.cloneNode(true) as HTMLElement;
  for (const script of copy.querySelectorAll('script')) script.remove();
  const frame = Object.assign(document.createElement('iframe'), {
    srcdoc: `<!doctype html>${copy.outerHTML}`,
  });
  frame.style.position = 'fixed';
  await new Promise((resolve) => (document.body.appendChild(frame).onload = resolve));
  const inside = frame.contentDocument!;
  inside.querySelector('.panel')?.setAttribute('open', '');
  const parts = [
    ...inside.querySelectorAll('nav a, #inspect, .panel, .hint, .failure, .sky, header > *, main > *'),
  ];

  const faults = parts.length < 5 ? ['too few parts'] : [];
  // The panel moves to the side at 761 px.
  for (const width of [320, 360, 480, 560, 660, 760, 761, 800, 860, 930, 1024, 1400]) {
    for (const height of width < 560 ? [560] : [320, 800]) {
      Object.assign(frame, { width, height });
      const boxes = parts
        .map((part) => ({
          name: part.getAttribute('class') ?? part.localName,
          box: part.getBoundingClientRect(),
        }))
        .filter(({ box }) => box.width > 0);
      for (const [index, { name, box }] of boxes.entries()) {
        const report = (fault: string) => faults.push(`${width}×${height}: ${name} ${fault}`);
        if (box.left < 0 || box.top < 0 || box.right > width || box.bottom > height) report('is cut off');
        for (const { name: otherName, box: other } of boxes.slice(index + 1)) {
          const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
          const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
          if (across > 0.5 && down > 0.5) report(`meets ${otherName}`);
        }
      }
    }
  }
  frame.remove();
  return faults;
}

test.for(pages)(
  '$title tells a phone what a touch does, and fits from 320 to 1400 px',
  async ({ folder }) => {
    const page = await open(`${folder}?count=10000`, PHONE, NO_FRAMES);
    await page.locator('.panel dl, #play:enabled').waitFor({ state: 'attached' });
    const hint = page.locator('.hint, #rules');
    await hint.waitFor();
    expect(await hint.innerText()).toMatch(/^(Tap|Drag|Hold)/);
    expect(await hint.innerText()).not.toMatch(/click|scroll|point at|WASD|Space/i);
    expect(await page.evaluate(layoutFaults)).toEqual([]);
  },
);

test.for(pages.filter(({ title }) => title !== 'Pond' && title !== 'React'))(
  '$title says that WebGL2 is missing, and offers no control',
  async ({ folder }) => {
    const page = await open(`${folder}?count=10000`, PHONE, NO_WEBGL);
    await page.getByRole('alert').getByText('WebGL2').waitFor();
    expect(
      await page.locator(':is(button, input):enabled, .hint, #rules').filter({ visible: true }).count(),
    ).toBe(0);
    expect(await page.getByRole('link').first().isVisible()).toBe(true);
    expect(await page.evaluate(layoutFaults)).toEqual([]);
  },
);

/** For each page, the name of a component that its world has from the start. */
const NAMES: Record<string, string> = {
  Fountain: 'Ring',
  Battle: 'Campaign',
  Arena: 'Player',
  Effects: 'Transform',
  Forest: 'Sway',
  Boids: 'Species',
  Pond: 'Koi',
  React: 'Orbit',
};

test.for(pages)(
  '$title opens and closes the inspector by keyboard, and loads it only then',
  async ({ folder, title }) => {
    const page = await open(`${folder}?count=10000`, { viewport: { width: 800, height: 540 } }, FEW_FRAMES);
    const errors = watchForErrors(page);
    const fetched = () =>
      page.evaluate(
        `performance.getEntriesByType('resource').some(({ name }) => name.includes('addons/inspector'))`,
      );
    const button = page.getByRole('button', { name: 'Inspector', exact: true });
    const inspector = page.locator('parvi-inspector');
    await page.locator('#alive', { hasText: /\d/ }).waitFor({ state: 'attached' });
    expect(await fetched()).toBe(false);

    await button.press('Enter');
    await inspector.getByRole('tab', { name: 'Components' }).click();
    await expect.poll(() => inspector.getByRole('tabpanel').innerText()).toContain(NAMES[title]);
    expect(await inspector.getByRole('tabpanel').innerText()).not.toMatch(/(trait|relation|prefab) \d/);
    expect([await fetched(), await button.getAttribute('aria-expanded')]).toEqual([true, 'true']);

    await button.press('Space');
    await inspector.waitFor({ state: 'detached' });
    expect([await button.getAttribute('aria-expanded'), errors]).toEqual(['false', []]);
  },
);

test('the navigation bar leads to another page, and marks it', async () => {
  const page = await open('react/', PHONE, NO_FRAMES);
  await page.getByRole('link', { name: 'Forest' }).click();
  await page.locator('[aria-current=page]', { hasText: 'Forest' }).waitFor();
  expect(await page.locator('[aria-current]').count()).toBe(1);
});

test('on a phone, a pinch zooms and a double click on the title chooses nothing', async () => {
  const page = await open('?count=10000&backend=webgl2', PHONE, NO_FRAMES);
  await page.locator('#picture-row').waitFor({ state: 'attached' });
  // A camera of the test's own takes over the canvas, so that its zoom can be read.
  await page.evaluate(`import('/shared/camera.ts').then(({ OrbitCamera }) => {
    window.camera = new OrbitCamera(document.querySelector('canvas'), { height: 0, distance: 1, pitch: 0 });
  })`);
  const magnification = () => page.evaluate<number>('camera.advance(0), camera.magnification');
  const before = await magnification();
  const session = await page.context().newCDPSession(page);
  for (const [type, places] of [
    ['touchStart', [130, 230]],
    ['touchMove', [80, 280]],
    ['touchEnd', []],
  ] as const) {
    await session.send('Input.dispatchTouchEvent', { type, touchPoints: places.map((x) => ({ x, y: 300 })) });
  }
  await expect.poll(magnification).toBeCloseTo(2 * before);

  // The panel opens upwards, which brings a row of choices under the pointer.
  await page.evaluate(
    `clicks = []; document.body.onclick = ({ target }) => void clicks.push(target.localName)`,
  );
  await page.locator('h1').dblclick();
  expect(await page.evaluate('clicks')).toEqual(['h1']);
  // This browser has no WebGPU, so it is not offered.
  expect(await page.locator('#backend-row label').allInnerTexts()).toEqual(['WebGL2 (no WebGPU here)']);
});
