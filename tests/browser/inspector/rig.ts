import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { bundleScenarios } from '../../js/core/engine/bundle.js';
import { launchChromium } from '../../support/chromium.js';
import type { scene } from './scene.js';

/** No styles, no eval, and no HTML from strings. Every test runs under it. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

export interface Rig {
  readonly page: Page;
  /** Runs a function in the page. It cannot use the test's variables. */
  run<Result>(inPage: (own: typeof scene) => Result): Promise<Awaited<Result>>;
  /** The ids of the entities whose rows are drawn. */
  ids(): Promise<number[]>;
  row(id: number): Locator;
  field(name: string): Locator;
  /** Types into a field of the selected entity, and presses Enter. */
  edit(name: string, text: string): Promise<void>;
  addTerm(text: string): Promise<void>;
  /** Goes to a tab, and selects the row that starts with a name. */
  select(tab: 'Components' | 'Kernels', name: string): Promise<void>;
}

/** Waits until an element's text, with single spaces, contains a string or matches a pattern. */
export async function expectText(locator: Locator, text: string | RegExp): Promise<void> {
  const read = async () => (await locator.innerText()).replace(/\s+/g, ' ').trim();
  await expect.poll(read, { interval: 20 }).toMatch(text);
}

/** Gives a function that opens scene.ts. A test fails if its page throws or violates the policy. */
export function useInspector(): () => Promise<Rig> {
  let browser: Browser;
  let script: string;
  beforeAll(async () => {
    const entry = new URL('scene.ts', import.meta.url);
    [browser, script] = await Promise.all([launchChromium({ webgpu: false }), bundleScenarios(entry)]);
  });
  afterAll(() => browser.close());

  return async () => {
    const page = await browser.newPage({ viewport: { width: 820, height: 470 } });
    page.setDefaultTimeout(30_000);
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(String(error.stack)));
    await page.route('http://localhost/**', (route) => {
      const isScript = route.request().url().endsWith('.js');
      return route.fulfill({
        headers: { 'Content-Security-Policy': POLICY },
        contentType: isScript ? 'text/javascript' : 'text/html',
        body: isScript ? script : '<!doctype html><script type="module" src="/scene.js"></script><body>',
      });
    });
    await page.goto('http://localhost/');
    const own = await page.evaluateHandle<typeof scene>("import('/scene.js').then((it) => it.scene)");
    const run: Rig['run'] = (inPage) => own.evaluate(inPage as never);
    onTestFinished(async () => {
      const violations = await run(({ violations }) => violations).finally(() => page.close());
      expect([...errors, ...violations]).toEqual([]);
    });

    const field = (name: string) => page.getByLabel(name, { exact: true });
    const row = (id: number) => page.locator(`#row-${id}`);
    await row(1).waitFor();
    return {
      page,
      run,
      row,
      field,
      ids: () => page.locator('.list .row').evaluateAll((rows) => rows.map(({ id }) => Number(id.slice(4)))),
      async edit(name, text) {
        await field(name).fill(text);
        await field(name).press('Enter');
      },
      async addTerm(text) {
        await field('Add a component to the query').fill(text);
        await page.keyboard.press('Enter');
      },
      async select(tab, name) {
        await page.getByRole('tab', { name: tab }).click();
        await page.getByRole('option', { name: new RegExp(`^${name} `) }).click();
      },
    };
  };
}
