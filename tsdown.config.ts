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
  plugins: [
    {
      // The bundler puts a short comment at the end of the member before it, where no editor finds it.
      name: 'comments-on-their-own-line',
      generateBundle(_, bundle) {
        for (const file of Object.values(bundle)) {
          if (file.type !== 'chunk' || !file.fileName.endsWith('.d.ts')) continue;
          file.code = file.code.replace(/^( *)(.*[;,]) (\/\*\*.*\*\/)$/gm, '$1$2\n$1$3');
        }
      },
    },
  ],
  logLevel: 'warn',
});
