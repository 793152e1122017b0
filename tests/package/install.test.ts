import { spawn } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build, type Rolldown } from 'vite';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { isolationHeaders } from '../../examples/isolation.js';
import { pages } from '../../examples/pages.js';
import manifest from '../../package.json' with { type: 'json' };
import { root } from '../../wasm-build/source-hash.mjs';
import { packageCommand } from '../../wasm-build/toolchain/dependencies.mjs';
import { expectBothArmies, expectLosses } from '../support/battle.js';
import { launchChromium, runInBrowser } from '../support/chromium.js';
import { command, userEnv } from '../support/command.js';
import { minified } from '../support/minified.mjs';
import { freshClone, standIns, useScratchFolder } from './checkout.js';
import { buildAndOpen, createExamplesApp } from './examples.js';

const scratch = useScratchFolder();
const clone = join(scratch, 'clone');
const tarball = join(clone, `parvi-${manifest.version}.tgz`);
const entryPoints = Object.keys(manifest.exports)
  .filter((path) => path !== './package.json')
  .map((path) => join('parvi', path));

// A user's machine: any call of a C++ tool or of its installer fails.
const refusals = [
  'emcc',
  'emcmake',
  'cmake',
  'ninja',
  'c++',
  'g++',
  'clang++',
  'micromamba',
  'mamba',
  'conda',
  'apt-get',
];
const env = {
  ...userEnv,
  PATH: [
    standIns(join(scratch, 'bin'), Object.fromEntries(refusals.map((name) => [name, 'exit 1']))),
    userEnv.PATH,
  ].join(delimiter),
  PARVI_CACHE: join(scratch, 'cache'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

const MAIN_JOB = {
  lastEntity: { x: 3000, y: 20 },
  alive: 100_000,
  lifetime: 1,
  speed: -3,
  threadsAgree: true,
  oneEngine: true,
};

const node = (cwd: string, ...args: string[]) =>
  command(process.execPath, args, { cwd, env, timeout: 60_000 });

beforeAll(() => freshClone(clone));

test('on a fresh clone, npm start serves every page with the isolation headers', async () => {
  const server = spawn('npm', ['start', '--', '--port', '0'], {
    cwd: clone,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void (server.exitCode === null && process.kill(-server.pid!)));
  let printed = '';
  const address = await new Promise<string>((resolve, reject) => {
    server.on('exit', () => reject(new Error(`npm start ended: ${printed}`)));
    server.stdout.on('data', (text) => {
      const [url] = /http:\/\/localhost:\d+\//.exec(stripVTControlCharacters((printed += text))) ?? [];
      if (url) resolve(url);
    });
  });
  for (const { folder, title } of pages) {
    const response = await fetch(address + folder);
    expect(await response.text()).toContain(`<title>parvi: ${title}</title>`);
    for (const [name, value] of Object.entries(isolationHeaders))
      expect(response.headers.get(name)).toBe(value);
  }
});

/** Installs the package in a new app, and compiles the app with ordinary settings and no other types. */
async function createApp(name: string, ...source: string[]): Promise<string> {
  const app = join(scratch, name);
  cpSync(join(import.meta.dirname, 'app'), app, { recursive: true });
  writeFileSync(join(app, 'package.json'), '{ "private": true, "type": "module" }');
  const compilerOptions = {
    strict: true,
    skipLibCheck: false,
    target: 'ES2022',
    module: 'NodeNext',
    types: [],
  };
  writeFileSync(join(app, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  await command('npm', ['install', ...source], { cwd: app, env });
  await command(packageCommand('tsc'), [], { cwd: app, env });
  return app;
}

async function mainJobInNode(app: string): Promise<unknown> {
  const script = "import result from './main-job.js'; console.log(JSON.stringify(result));";
  return JSON.parse(await node(app, '--input-type=module', '--eval', script));
}

describe('the tarball', () => {
  let app: string;

  beforeAll(async () => {
    await command('npm', ['pack'], { cwd: clone, env });
    app = await createApp('from-tarball', tarball);
    expect(existsSync(join(app, 'node_modules/react')), 'React is an optional peer').toBe(false);
    expect(existsSync(join(app, 'node_modules/three')), 'three.js is an optional peer').toBe(false);
    await command('npm', ['install', 'react@18', 'react-dom@18', `three@${manifest.devDependencies.three}`], {
      cwd: app,
      env,
    });
  });

  test('runs the main job in Node, which then exits by itself', async () => {
    expect(await mainJobInNode(app)).toEqual(MAIN_JOB);
  });

  test('runs the main job in a browser, bundled with no settings', async () => {
    const browser = await launchChromium({ webgpu: false });
    onTestFinished(() => browser.close());
    expect(await runInBrowser(browser, app, join(app, 'main-job.js'))).toEqual(MAIN_JOB);
  });

  describe('in an app that is a copy of an example', () => {
    const examples = join(scratch, 'examples');
    beforeAll(() => createExamplesApp(examples, tarball, env));

    test('runs Battle, minified: it draws and fights, selects a unit, rewinds, and opens the inspector', async () => {
      const page = await buildAndOpen(examples, 'battle/');
      const press = (name: string) => page.getByRole('button', { name }).click();
      await expectBothArmies(page);
      await expectLosses(page);
      await press('Pause');
      await press('Rewind');
      await page.locator('#alive', { hasText: '2,000' }).waitFor();
      await press('Select a unit');
      await page.locator('#state', { hasText: 'advance' }).waitFor();
      await press('Inspector');
      await page.locator('parvi-inspector').getByRole('tablist').waitFor();
    });

    test('runs Arena from its own folder alone', async () => {
      const page = await buildAndOpen(join(examples, 'alone/arena'), '');
      await page.getByRole('button', { name: 'Play' }).click();
      await page.locator('#alive', { hasText: /[1-9]/ }).waitFor();
    });
  });

  test('works with React 18', async () => {
    copyFileSync(join(import.meta.dirname, 'react-18.mjs'), join(app, 'react-18.mjs'));
    const happyDom = pathToFileURL(createRequire(import.meta.url).resolve('happy-dom')).href;
    expect(JSON.parse(await node(app, 'react-18.mjs', happyDom))).toEqual(['18', '1', '2,3', '3']);
  });

  test('loads by require, so has no top-level await, and neither starts the engine nor adds a global', async () => {
    const script = `
      WebAssembly.Memory = function () { throw new Error('the engine started'); };
      const names = () => [globalThis, Number.prototype, Array.prototype, Symbol].flatMap(Reflect.ownKeys);
      const before = names();
      for (const name of ${JSON.stringify(entryPoints)}) require(name);
      console.log(JSON.stringify(names().filter((name) => !before.includes(name))));`;
    expect(await node(app, '--input-type=commonjs', '--eval', script)).toBe('[]');
  });

  async function bundledByVite(source: string): Promise<string> {
    const input = join(app, 'bundled.js');
    writeFileSync(input, source);
    const options = { write: false, rolldownOptions: { input } };
    const { output } = (await build({
      root: app,
      configFile: false,
      logLevel: 'error',
      build: options,
    })) as Rolldown.RolldownOutput;
    return output[0].code;
  }

  describe.each([
    ['Vite', bundledByVite],
    ['esbuild', (source: string) => minified(app, source)],
  ])('bundled by %s', (_, bundle) => {
    test('all of `parvi` is at most 95 kB gzipped, with the engine and no other entry point', async () => {
      const code = await bundle("import * as parvi from 'parvi'; console.log(parvi);");
      expect(['WebAssembly.Module', 'vertexBytes'].filter((text) => code.includes(text))).toEqual([
        'WebAssembly.Module',
      ]);
      expect(gzipSync(code).length).toBeLessThanOrEqual(95_000);
    });

    test('`parvi/gpu` comes without the particle system', async () => {
      const code = await bundle("import { createGpuMirror } from 'parvi/gpu'; console.log(createGpuMirror);");
      expect(['writeBuffer', 'addEmitter'].filter((text) => code.includes(text))).toEqual(['writeBuffer']);
    });

    test('`parvi/inspector` adds at most 30 kB gzipped, and comes without the kernel add-on', async () => {
      const core = "import * as parvi from 'parvi'; console.log(parvi);";
      const code = await bundle(`${core} import * as panel from 'parvi/inspector'; console.log(panel);`);
      expect(['attachShadow', 'runSync'].filter((text) => code.includes(text))).toEqual(['attachShadow']);
      expect(gzipSync(code).length - gzipSync(await bundle(core)).length).toBeLessThanOrEqual(30_000);
    });

    test('the helpers of `parvi/scene` come without the engine', async () => {
      const code = await bundle("import { quatSlerp } from 'parvi/scene'; console.log(quatSlerp);");
      expect(['Math.acos', 'WebAssembly'].filter((text) => code.includes(text))).toEqual(['Math.acos']);
    });

    test('the clock of `parvi/particles` comes without the particle system or the engine', async () => {
      const code = await bundle(
        "import { createFixedStep } from 'parvi/particles'; console.log(createFixedStep);",
      );
      expect(['maxSteps', 'vertexBytes', 'WebAssembly'].filter((text) => code.includes(text))).toEqual([
        'maxSteps',
      ]);
    });
  });

  test('has acorn in `parvi/compile` alone, with its licence and no import of it', () => {
    const dist = join(app, 'node_modules/parvi/dist');
    const scripts = readdirSync(dist).filter((file) => file.endsWith('.js'));
    const having = (text: RegExp) =>
      scripts.filter((file) => text.test(readFileSync(join(dist, file), 'utf8')));
    expect(having(/ecmaVersion/)).toEqual(['compile.js']);
    expect(having(/includes acorn, under this licence:\s+MIT License/)).toEqual(['compile.js']);
    expect(having(/from "acorn"/)).toEqual([]);
    // A page with no charset would misread a table of letters.
    expect(having(/[^\0-~]{8}/u)).toEqual([]);
  });

  test('has Preact in `parvi/inspector` alone, with its licence and no import of it', () => {
    const dist = join(app, 'node_modules/parvi/dist');
    const having = (text: RegExp) =>
      readdirSync(dist).filter((file) => text.test(readFileSync(join(dist, file), 'utf8')));
    expect(having(/dangerouslySetInnerHTML/)).toEqual(['inspector.js']);
    expect(having(/includes preact, under this licence:\s+The MIT License/)).toEqual(['inspector.js']);
    expect(having(/(from|import) "preact/)).toEqual([]);
  });

  test("has each member's comment where an editor looks for it", () => {
    const dist = join(app, 'node_modules/parvi/dist');
    const declarations = readdirSync(dist).filter((file) => file.endsWith('.d.ts'));
    const text = declarations.map((file) => readFileSync(join(dist, file), 'utf8')).join('');
    expect(text).toMatch(/^ *\/\*\* A `Float64Array` column. \*\/\n *readonly f64/m);
    expect(text.match(/^.*[;,] \/\*\*.*/gm)).toBeNull();
  });

  test('passes publint', async () => {
    expect(await command(packageCommand('publint'), ['run', tarball, '--strict'], { cwd: app })).toContain(
      'All good',
    );
  });

  test('passes attw', async () => {
    const report = await command(
      packageCommand('attw'),
      [tarball, '--profile=esm-only', '--no-definitely-typed'],
      { cwd: app },
    );
    for (const name of entryPoints) expect(report).toContain(`"${name}"`);
  });
});

test("the README's install from a git URL runs the main job", async () => {
  const [, words] = /^npm install (.*git\+file:.*)$/m.exec(readFileSync(join(root, 'README.md'), 'utf8'))!;
  const source = words.replace('file:///path/to/parvi', pathToFileURL(clone).href).split(' ');
  expect(await mainJobInNode(await createApp('from-git', ...source))).toEqual(MAIN_JOB);
});

test('none of that fetched a toolchain or changed the clone', async () => {
  expect(existsSync(env.PARVI_CACHE)).toBe(false);
  expect(await command('git', ['status', '--porcelain'], { cwd: clone })).toBe('');
});

test('the lockfile names no registry', () => {
  expect(readFileSync(join(root, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});
