import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { createServer, type ViteDevServer } from 'vite';
import { afterAll, expect, onTestFinished } from 'vitest';
import { root } from '../../wasm-build/source-hash.mjs';
import { launchChromium, watchForErrors } from '../support/chromium.js';

export interface Setting {
  backend: 'webgpu' | 'webgl2';
  isolated: boolean;
}

export const settings: Setting[] = [
  { backend: 'webgpu', isolated: true },
  { backend: 'webgpu', isolated: false },
  { backend: 'webgl2', isolated: true },
  { backend: 'webgl2', isolated: false },
];

export type Open = (path: string, setting: Setting, expectedErrors?: RegExp) => Promise<Page>;

/** Starts the server of `npm start` in one of its two modes, by default on a free port. */
export async function serveExamples(isolated: boolean, port = 0): Promise<ViteDevServer> {
  const mode = isolated ? 'development' : 'unisolated';
  const server = await createServer({
    root: join(root, 'examples'),
    mode,
    cacheDir: join(root, 'build/vite', mode),
    logLevel: 'error',
    server: { port, watch: null },
  });
  return server.listen();
}

/**
 * Serves the examples as `npm start` does, for the tests of one file. No page is told which back end to use:
 * WebGL2 comes from a browser that has no WebGPU. A test fails if its page reports an error.
 */
export function useExamples(): Open {
  const servers = new Map<boolean, ViteDevServer>();
  const browsers = new Map<string, Browser>();

  afterAll(async () => {
    for (const running of [...browsers.values(), ...servers.values()]) await running.close();
  });

  return async (path, { backend, isolated }, expectedErrors) => {
    if (!servers.has(isolated)) servers.set(isolated, await serveExamples(isolated));
    if (!browsers.has(backend)) browsers.set(backend, await launchChromium({ webgpu: backend === 'webgpu' }));
    // Reduced motion holds the camera still, so whatever moves was moved by the simulation.
    const page = await browsers
      .get(backend)!
      .newPage({ viewport: { width: 800, height: 420 }, reducedMotion: 'reduce' });
    page.setDefaultTimeout(60_000);
    const errors = watchForErrors(page);
    onTestFinished(async () => {
      await page.close();
      expect(errors.filter((text) => !expectedErrors?.test(text))).toEqual([]);
    });
    await page.addInitScript(recordUploads);
    await page.goto(servers.get(isolated)!.resolvedUrls!.local[0] + path);
    await page.locator('#alive', { hasText: /\d/ }).waitFor({ state: 'attached' });
    expect(await page.evaluate('crossOriginIsolated')).toBe(isolated);
    if ((await page.locator('canvas:not(.webgl2-only, .webgl2-only *)').count()) === 0) return page;
    expect(await page.locator('[name=backend]:checked').locator('..').innerText()).toMatch(
      new RegExp(`^${backend}`, 'i'),
    );
    return page;
  };
}

/** Runs in the page. Keeps the last view that each vertex buffer was given. */
function recordUploads(): void {
  const uploads = new Map<unknown, unknown>();
  Object.assign(window, { uploads });
  const gl = WebGL2RenderingContext.prototype;
  gl.bufferSubData = new Proxy(gl.bufferSubData, {
    apply(original, context: WebGL2RenderingContext, args) {
      if (args[0] === gl.ARRAY_BUFFER) uploads.set(context.getParameter(gl.ARRAY_BUFFER_BINDING), args[2]);
      return Reflect.apply(original, context, args);
    },
  });
  if (!('GPUQueue' in window)) return;
  GPUQueue.prototype.writeBuffer = new Proxy(GPUQueue.prototype.writeBuffer, {
    apply(original, queue, args) {
      if (args[0].usage & GPUBufferUsage.VERTEX) uploads.set(args[0], args[2]);
      return Reflect.apply(original, queue, args);
    },
  });
}

/** The URL under which a page has loaded one of the library's modules. */
const moduleUrl = (path: string) => JSON.stringify(`/@fs${join(root, path)}`);

/** What the next frame hands to its vertex buffers. */
export function uploadsOf(page: Page): Promise<{ bytes: number; isEngineMemory: boolean }[]> {
  return page.evaluate(`(async () => {
    const { engine } = await import(${moduleUrl('js/core/engine/module.ts')});
    for (uploads.clear(); uploads.size === 0; ) await new Promise(requestAnimationFrame);
    // Two buffer objects can stand for one shared memory, so write through one and read through the other.
    const memory = new Uint8Array(engine().memory.buffer);
    return [...uploads.values()].map(({ buffer, byteOffset, byteLength }) => {
      const bytes = new Uint8Array(buffer);
      const before = memory[byteOffset];
      bytes[byteOffset] ^= 1;
      const isEngineMemory = memory[byteOffset] !== before;
      bytes[byteOffset] ^= 1;
      return { bytes: byteLength, isEngineMemory };
    });
  })()`);
}

/** How many blocks of work the page's worker threads have run. */
export function workerBlocks(page: Page): Promise<number> {
  return page.evaluate(
    `import(${moduleUrl('js/core/engine/threads.ts')}).then((threads) => threads.workerBlocks())`,
  );
}

/** The number in one of the panel's readouts. */
export async function readout(page: Page, id: string): Promise<number> {
  return parseFloat((await page.locator(`#${id}`).innerText()).replaceAll(',', ''));
}
