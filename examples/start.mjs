// `npm start`: serves the examples. Arguments go to Vite, as in `npm start -- --port 8080`.
import { pathToFileURL } from 'node:url';
import { join } from 'node:path';
import { root } from '../wasm-build/source-hash.mjs';
import { main } from '../wasm-build/toolchain/commands.mjs';
import { installDependencies } from '../wasm-build/toolchain/dependencies.mjs';

await main(async () => {
  installDependencies();
  // Vite runs in this process, so that a signal stops it too.
  const vite = join(root, 'node_modules/vite/bin/vite.js');
  process.argv.splice(1, 1, vite, import.meta.dirname);
  await import(pathToFileURL(vite).href);
});
