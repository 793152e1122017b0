import { defineConfig } from 'tsdown';
import manifest from './package.json' with { type: 'json' };

// One build for every entry point in package.json, so that they share one chunk for the engine.
const names = Object.keys(manifest.exports)
  .filter((path) => path !== '.' && path !== './package.json')
  .map((path) => path.slice('./'.length));

export default defineConfig({
  entry: { index: 'js/index.ts', ...Object.fromEntries(names.map((name) => [name, `js/${name}/index.ts`])) },
  platform: 'neutral',
  tsconfig: 'tsconfig.source.json',
  dts: true,
  // The declarations name Symbol.dispose, which the user's `lib` may not have.
  banner: { dts: '/// <reference lib="esnext.disposable" />' },
  logLevel: 'warn',
});
