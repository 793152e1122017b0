import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { root } from '../../wasm-build/source-hash.mjs';
import { cachePath } from '../../wasm-build/toolchain/cache.mjs';
import { outputOf, run, StepError } from '../../wasm-build/toolchain/commands.mjs';
import { emscripten } from '../../wasm-build/toolchain/emscripten.mjs';
import { clangTool, googleTestSources } from '../../wasm-build/toolchain/tools.mjs';
import { cppFiles } from './cpp-files.mjs';

const INCLUDE_FOLDERS = ['cpp', 'tests/cpp'];
const CONFIGS = ['.clang-tidy', 'tests/.clang-tidy'];

/**
 * Lints every C++ source as Wasm code. A pass is remembered under a hash of all that went into it, so only
 * sources that a change can affect are read again.
 * @param {string[]} filters Parts of paths; none means every source.
 * @returns {Promise<void>}
 */
export async function clangTidy(filters) {
  const tidy = clangTool('clang-tidy');
  const flags = compilerFlags();
  const setup = JSON.stringify([outputOf(tidy, ['--version']), flags]);
  const passes = cachePath('clang-tidy-passes');
  mkdirSync(passes, { recursive: true });

  const sources = cppFiles().filter(
    (path) => path.endsWith('.cpp') && (filters.length === 0 || filters.some((part) => path.includes(part))),
  );
  if (sources.length === 0) throw new StepError(`no C++ source matches ${filters.join(' or ')}.`);
  const queue = sources
    .map((source) => ({ source, pass: join(passes, fingerprint(source, setup)) }))
    .filter(({ pass }) => !existsSync(pass));
  console.log(`${sources.length} sources, ${sources.length - queue.length} unchanged since they passed`);

  /** @type {string[]} */
  const faulty = [];
  const work = async () => {
    for (let job = queue.pop(); job; job = queue.pop()) {
      if (await succeeds(tidy, ['--quiet', job.source, '--', ...flags])) writeFileSync(job.pass, '');
      else faulty.push(job.source);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (faulty.length > 0) throw new StepError(`clang-tidy found faults through ${faulty.join(', ')}.`);
}

/** @returns {string[]} */
function compilerFlags() {
  const { bin, env } = emscripten();
  const setting = (/** @type {string} */ name) => outputOf(join(bin, 'em-config'), [name], { env }) ?? '';
  const sysroot = join(setting('CACHE'), 'sysroot');
  if (!existsSync(join(sysroot, 'include/compat')))
    run(join(bin, 'embuilder'), ['build', 'sysroot'], { env });
  return [
    '--target=wasm32-unknown-emscripten',
    `--sysroot=${sysroot}`,
    `-resource-dir=${outputOf(join(setting('LLVM_ROOT'), 'clang'), ['-print-resource-dir'])}`,
    `-isystem${join(sysroot, 'include/compat')}`,
    `-isystem${join(googleTestSources(), 'googletest/include')}`,
    ...INCLUDE_FOLDERS.map((folder) => `-I${folder}`),
    ...['-std=c++20', '-pthread', '-msimd128', '-fno-exceptions', '-DPARVI_CHECKED'],
    ...['-Wall', '-Wextra', '-Wshadow'],
  ];
}

/**
 * Hashes a source with the project's headers that it reaches, and the configuration.
 * @param {string} source
 * @param {string} setup
 * @returns {string}
 */
function fingerprint(source, setup) {
  const hash = createHash('sha256').update(setup);
  const files = new Set([...CONFIGS, source]);
  for (const file of files) {
    const text = readFileSync(join(root, file), 'utf8');
    hash.update(`\0${file}\0${text}`);
    for (const [, name] of text.matchAll(/^\s*#\s*include\s*["<](.+?\.\w+)[">]/gm)) {
      const candidates = [dirname(file), ...INCLUDE_FOLDERS].map((folder) => join(folder, name));
      const header = candidates.find((path) => existsSync(join(root, path)));
      if (header) files.add(header);
    }
  }
  return hash.digest('hex');
}

/**
 * Runs a command, and prints its output in one piece if it fails.
 * @param {string} command
 * @param {string[]} args
 * @returns {Promise<boolean>}
 */
function succeeds(command, args) {
  return new Promise((resolve) => {
    execFile(command, args, { cwd: root, maxBuffer: 2 ** 26 }, (error, stdout) => {
      if (error) console.error(stdout || error.message);
      resolve(!error);
    });
  });
}
