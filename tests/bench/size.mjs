// `npm run size -- [--record]`: what parvi adds to an app, and how long it takes to start, beside koota.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import manifest from '../../package.json' with { type: 'json' };
import { checkGeneratedModule } from '../../wasm-build/engine.mjs';
import { root } from '../../wasm-build/source-hash.mjs';
import { main, run, StepError } from '../../wasm-build/toolchain/commands.mjs';
import { installDependencies, packageCommand } from '../../wasm-build/toolchain/dependencies.mjs';
import { chromiumPath } from '../../wasm-build/toolchain/browsers.mjs';
import { machineIsBusy } from './harness/load.mjs';
import { median } from './harness/median.mjs';
import { hereAndNow, SIZE, writeRecording } from './harness/recordings.mjs';
import { sizeReport } from './harness/report.mjs';
import { rounded } from './harness/summary.mjs';
import { writePages } from './pages/index.mjs';

const LIBRARIES = ['parvi', 'koota'];
const ROUNDS = 11;
const folder = join(root, 'build/size');

/** @typedef {[milliseconds: number, result: unknown]} Start */

/** @param {string} library */
const smallApp = (library) => `
  import { createWorld, trait } from '${library}';
  const Position = trait({ x: 0 });
  const world = createWorld();
  const entity = world.spawn(Position({ x: 1 }));
  world.query(Position).updateEach(([position]) => { position.x++; });
  export default entity.get(Position).x;`;

/**
 * @param {string} library
 * @returns {Start}
 */
function startInNode(library) {
  const script = `
    const before = performance.now();
    const app = await import('./${library}.mjs');
    const milliseconds = performance.now() - before;
    console.log(JSON.stringify([milliseconds, app.default]));`;
  const args = ['--input-type=module', '--eval', script];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8' }));
}

/**
 * A page in a context of its own has no cached code. The script is fetched first, to leave the network out.
 * @param {import('playwright-core').Browser} browser
 * @param {string} library
 * @returns {Promise<Start>}
 */
async function startInChromium(browser, library) {
  const page = await browser.newPage();
  await page.route('**/*', (route) =>
    route.request().url().endsWith('.mjs')
      ? route.fulfill({ path: join(folder, `${library}.mjs`) })
      : route.fulfill({ contentType: 'text/html', body: '<!doctype html>' }),
  );
  await page.goto('http://localhost/');
  const start = await page.evaluate(async (library) => {
    const url = URL.createObjectURL(await (await fetch(`${library}.mjs`)).blob());
    const before = performance.now();
    const app = await import(url);
    return /** @type {Start} */ ([performance.now() - before, app.default]);
  }, library);
  await page.close();
  return start;
}

/**
 * The libraries take turns, so that a slow spell falls on both.
 * @param {(library: string) => Start | Promise<Start>} start
 * @returns {Promise<number[]>} Each library's median milliseconds.
 */
async function timeStarts(start) {
  const times = LIBRARIES.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, library] of LIBRARIES.entries()) {
      const [milliseconds, result] = await start(library);
      if (result !== 2) throw new StepError(`the app on ${library} gave ${String(result)}, not 2.`);
      times[i].push(milliseconds);
    }
  }
  return times.map(median);
}

await main(async () => {
  const options = process.argv.slice(2);
  if (options.some((option) => option !== '--record')) throw new StepError('the only option is --record.');
  installDependencies();
  checkGeneratedModule();
  run(packageCommand('tsdown'), []);
  const { minified } = await import('../support/minified.mjs');
  const { chromium } = await import('playwright-core');

  const whole = await Promise.all(LIBRARIES.map((library) => minified(root, `export * from '${library}';`)));
  const small = await Promise.all(LIBRARIES.map((library) => minified(root, smallApp(library))));
  mkdirSync(folder, { recursive: true });
  LIBRARIES.forEach((library, i) => writeFileSync(join(folder, `${library}.mjs`), small[i]));

  const wasBusy = await machineIsBusy();
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  const hosts = [`Node ${process.versions.node}`, `Chromium ${browser.version().split('.')[0]}`];
  const inChromium = await timeStarts((library) => startInChromium(browser, library)).finally(() =>
    browser.close(),
  );
  const rows = {
    'Every export, kB': whole.map((code) => Buffer.byteLength(code) / 1000),
    'Every export, kB with gzip': whole.map((code) => gzipSync(code).length / 1000),
    'Every export, kB with Brotli': whole.map((code) => brotliCompressSync(code).length / 1000),
    'A small app, kB with gzip': small.map((code) => gzipSync(code).length / 1000),
    'Its start in Chromium, ms': inChromium,
    'Its start in Node, ms': await timeStarts(startInNode),
  };
  const disturbed = wasBusy || (await machineIsBusy());
  const compared = Object.fromEntries(
    Object.entries(rows).map(([label, [own, peer]]) => [
      label,
      { parvi: rounded(own), koota: rounded(peer) },
    ]),
  );

  const others = Object.keys(manifest.exports).filter((path) => /^\.\/\w+$/.test(path) && path !== './react');
  /** @type {Record<string, number>} */
  const entryPoints = {};
  for (const name of others.map((path) => `parvi${path.slice(1)}`)) {
    const code = await minified(root, `export * from 'parvi'; export * as other from '${name}';`);
    entryPoints[name] = rounded((gzipSync(code).length - gzipSync(whole[0]).length) / 1000);
  }

  const recording = { ...hereAndNow(), rounds: ROUNDS, hosts, disturbed, compared, entryPoints };
  console.log(sizeReport(recording));
  if (options.includes('--record')) {
    await writeRecording(SIZE, recording);
    await writePages();
  }
});
