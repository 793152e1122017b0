import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pack } from './pack.mjs';
import { root, sourceHash } from './source-hash.mjs';

const cache = join(homedir(), '.cache/parvi');
const env = {
  ...process.env,
  PATH: [join(cache, 'emscripten-4.0.9/bin'), process.env.PATH].join(delimiter),
  EM_BINARYEN_ROOT: join(cache, 'tools-1'),
  EM_CACHE: join(cache, 'em-cache-4.0.9'),
};
const linked = join(root, 'build/module');
const options = { env, stdio: /** @type {const} */ ('inherit') };
execFileSync(
  'emcmake',
  ['cmake', '-S', root, '-B', linked, '-G', 'Ninja', '-DCMAKE_BUILD_TYPE=Release'],
  options,
);
execFileSync('cmake', ['--build', linked], options);
pack(linked, join(root, 'wasm-build/generated'), sourceHash());
