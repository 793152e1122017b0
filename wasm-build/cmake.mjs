import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './source-hash.mjs';
import { cachePath } from './toolchain/cache.mjs';
import { run } from './toolchain/commands.mjs';
import { emscripten } from './toolchain/emscripten.mjs';
import { buildTool, ccache, nativeCompiler } from './toolchain/tools.mjs';

/**
 * Configures and builds the project in build/`name`, and returns that folder.
 * @param {string} name
 * @param {'wasm' | 'native'} target
 * @param {Record<string, string>} variables CMake's cache variables.
 * @returns {string}
 */
export function cmakeBuild(name, target, variables) {
  const folder = join(root, 'build', name);
  const cmake = buildTool('cmake');
  const launcher = ccache() ?? '';
  const wasm = target === 'wasm' ? emscripten() : undefined;
  const env = {
    ...(wasm?.env ?? process.env),
    // Paths relative to the checkout let every clone share one cache.
    CCACHE_DIR: cachePath('objects'),
    CCACHE_BASEDIR: root,
    CCACHE_NOHASHDIR: '1',
    CCACHE_MAXSIZE: '2G',
    // Wrapping clang rather than em++ lets ccache see the real compiler and flags.
    EM_COMPILER_WRAPPER: launcher || undefined,
  };
  const definitions = Object.entries({
    CMAKE_MAKE_PROGRAM: buildTool('ninja'),
    ...(wasm
      ? { CMAKE_CROSSCOMPILING_EMULATOR: process.execPath }
      : { CMAKE_CXX_COMPILER: nativeCompiler(), CMAKE_CXX_COMPILER_LAUNCHER: launcher }),
    ...variables,
  }).map(([key, value]) => `-D${key}=${value}`);
  const configure = [
    ...(wasm ? [join(wasm.bin, 'emcmake')] : []),
    ...[cmake, '-S', root, '-B', folder, '-G', 'Ninja', '--log-level=WARNING', ...definitions],
  ];

  // CMake keeps the first toolchain that it saw in a folder, so other settings need an empty one.
  const stamp = join(folder, 'configured-with.txt');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== configure.join('\n')) {
    rmSync(folder, { recursive: true, force: true });
    run(configure[0], configure.slice(1), { env });
    writeFileSync(stamp, configure.join('\n'));
  }
  run(cmake, ['--build', folder], { env });
  return folder;
}
