import { readFileSync } from 'node:fs';
import { defineConfig } from 'tsdown';
import manifest from './package.json' with { type: 'json' };

// One build for every entry point in package.json, so that they share one chunk for the engine.
const names = Object.keys(manifest.exports)
  .filter((path) => path !== '.' && path !== './package.json')
  .map((path) => path.slice('./'.length));

// The libraries in dist, each in the one entry point that needs it. So a page can import that with no import map.
// Their licences must travel with their code.
const BUNDLED = ['@protobufjs/utf8', 'acorn', 'preact'];
const licenceOf = (name: string) =>
  readFileSync(new URL(`node_modules/${name}/LICENSE`, import.meta.url), 'utf8');

export default defineConfig({
  entry: {
    index: 'js/index.ts',
    ...Object.fromEntries(names.map((name) => [name, `js/addons/${name}/index.ts`])),
  },
  platform: 'neutral',
  tsconfig: 'tsconfig.source.json',
  dts: true,
  deps: { onlyBundle: BUNDLED },
  // The declarations name Symbol.dispose, which the user's `lib` may not have.
  banner: { dts: '/// <reference lib="esnext.disposable" />' },
  plugins: [
    {
      // Bundlers write acorn's tables of letters as UTF-8, which is no valid pattern on a page with no charset.
      name: 'letters-by-unicode-property',
      transform(code, id) {
        if (!/node_modules[\\/]acorn[\\/]/.test(id)) return null;
        return code
          .replace(
            /^var nonASCIIidentifierStart = .*/m,
            String.raw`var nonASCIIidentifierStart = /\p{ID_Start}/u;`,
          )
          .replace(
            /^var nonASCIIidentifier = .*/m,
            String.raw`var nonASCIIidentifier = /[\p{ID_Continue}\u200c\u200d]/u;`,
          );
      },
    },
    {
      name: 'licences-of-the-bundled-libraries',
      generateBundle(_, bundle) {
        for (const file of Object.values(bundle)) {
          if (file.type !== 'chunk') continue;
          for (const name of BUNDLED) {
            if (file.moduleIds.some((id) => id.replaceAll('\\', '/').includes(`node_modules/${name}/`)))
              file.code = `/*! This file includes ${name}, under this licence:\n\n${licenceOf(name)}*/\n${file.code}`;
          }
        }
      },
    },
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
