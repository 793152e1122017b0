import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { build, preview } from 'vite';
import { expect, onTestFinished } from 'vitest';
import { isolationHeaders } from '../../examples/isolation.js';
import manifest from '../../package.json' with { type: 'json' };
import { root } from '../../wasm-build/source-hash.mjs';
import { launchChromium, watchForErrors } from '../support/chromium.js';
import { command } from '../support/command.js';

const BATTLE_NEEDS = ['react', 'react-dom', 'three', '@react-three/fiber'] as const;

/** Makes an app that has the tarball installed, and copies of Battle and Arena. Nothing in it leads to the source. */
export async function createExamplesApp(app: string, tarball: string, env: NodeJS.ProcessEnv): Promise<void> {
  mkdirSync(app);
  writeFileSync(join(app, 'package.json'), '{ "private": true, "type": "module" }');
  for (const path of ['battle', 'shared', 'pages.ts'])
    cpSync(join(root, 'examples', path), join(app, path), { recursive: true });
  // Arena has no neighbours there, so an import from outside its folder would fail.
  cpSync(join(root, 'examples/arena'), join(app, 'alone/arena'), { recursive: true });
  const packages = BATTLE_NEEDS.map((name) => `${name}@${manifest.devDependencies[name]}`);
  await command('npm', ['install', tarball, ...packages], { cwd: app, env });
}

/** Builds a page of the Vite app in `folder` for production, and opens it. The test fails if the page reports an error. */
export async function buildAndOpen(folder: string, path: string): Promise<Page> {
  const config = { root: folder, configFile: false, logLevel: 'error' } as const;
  await build({
    ...config,
    mode: 'production',
    build: { rolldownOptions: { input: join(folder, path, 'index.html') } },
  });
  const server = await preview({ ...config, preview: { port: 0, headers: isolationHeaders } });
  onTestFinished(() => server.close());
  const browser = await launchChromium({ webgpu: false });
  const page = await browser.newPage({ viewport: { width: 800, height: 420 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(60_000);
  const errors = watchForErrors(page);
  onTestFinished(async () => {
    await browser.close();
    expect(errors).toEqual([]);
  });
  await page.goto(server.resolvedUrls!.local[0] + path);
  return page;
}
