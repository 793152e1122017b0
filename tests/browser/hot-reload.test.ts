import { copyFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../wasm-build/source-hash.mjs';
import { packageCommand } from '../../wasm-build/toolchain/dependencies.mjs';
import { launchChromium, watchForErrors } from '../support/chromium.js';
import { command } from '../support/command.js';

const traits = (fields: string, height: number) => `
  import { ChildOf, definePrefab, relation, trait, types } from 'parvi';
  import { keepOnReload } from 'parvi/hot';
  export const Position = trait({ ${fields} });
  export const Likes = relation();
  export const Tree = definePrefab(Position({ y: ${height} }));
  definePrefab(ChildOf(Tree));
  keepOnReload({ Position, Likes, Tree }, import.meta.hot);`;

const extras = (height: number) => `
  import { ChildOf, definePrefab, trait, types } from 'parvi';
  import { keepOnReload } from 'parvi/hot';
  import { Tree } from './traits.js';
  export const Position = trait({ x: types.f32(), y: types.f32() });
  export const Owl = definePrefab(ChildOf(Tree), Position({ y: ${height} }));
  keepOnReload({ Position, Owl }, import.meta.hot);`;

const FILES = {
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  'traits.js': traits('x: types.f32(), y: types.f32()', 1),
  'extras.js': extras(10),
  'systems.js': `
    import { ChildOf, getStore } from 'parvi';
    import * as extras from './extras.js';
    import { Likes, Position, Tree } from './traits.js';
    export const setUp = (world) => world.spawnMany(50_000, Position, Likes(world.spawn()));
    export function update(world) {
      const tree = world.spawn(Tree);
      const [owl] = world.query(extras.Position);
      const planted = [tree.get(Position).y, owl.get(extras.Position).y, world.query(ChildOf(tree)).length];
      tree.destroy();
      window.firstColumn ??= getStore(world, Position).x;
      const isSameColumn = firstColumn === getStore(world, Position).x;
      window.survey = { planted, matches: world.query(Position, Likes('*')).length, isSameColumn };
    }`,
  'main.js': /```mts\n([^`]+)```/.exec(readFileSync(join(root, 'docs/debugging.md'), 'utf8'))![1],
};

test('under a Vite server, edits keep the entities, and a changed schema is reported', async () => {
  const app = realpathSync(mkdtempSync(join(tmpdir(), 'parvi-hot-')));
  onTestFinished(() => rmSync(app, { recursive: true }));
  const installed = join(app, 'node_modules/parvi');
  await command(packageCommand('tsdown'), ['--no-dts', '--out-dir', join(installed, 'dist')], { cwd: root });
  copyFileSync(join(root, 'package.json'), join(installed, 'package.json'));
  const write = (name: string, text: string) => writeFileSync(join(app, name), text);
  for (const [name, text] of Object.entries(FILES)) write(name, text);

  const server = await createServer({
    root: app,
    configFile: false,
    logLevel: 'silent',
    server: { port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const browser = await launchChromium({ webgpu: false });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = watchForErrors(page);
  let loads = 0;
  page.on('load', () => loads++);
  await page.goto(server.resolvedUrls!.local[0]);

  const expectTrees = (height: number, owl: number) =>
    expect
      .poll(() => page.evaluate('window.survey'))
      .toEqual({ planted: [height, owl, 2], matches: 50_000, isSameColumn: true });
  await expectTrees(1, 10);
  write('traits.js', traits('x: types.f32(), y: types.f32()', 2));
  await expectTrees(2, 10);
  write('extras.js', extras(20));
  await expectTrees(2, 20);
  expect(errors).toEqual([]);

  write('traits.js', traits('x: types.f64(), y: types.f32()', 3));
  await expect
    .poll(() => errors.join())
    .toMatch(/Position cannot be kept over this hot reload.*"x": float64/);
  await expectTrees(2, 20);
  write('traits.js', traits('x: types.f32(), y: types.f32()', 4));
  await expectTrees(4, 20);
  expect(loads).toBe(1);
});
