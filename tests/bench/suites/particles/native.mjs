import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../../../wasm-build/source-hash.mjs';
import { outputOf, run } from '../../../../wasm-build/toolchain/commands.mjs';
import { nativeCompiler } from '../../../../wasm-build/toolchain/tools.mjs';
import { DT, firstLifetime, LIFETIME, trialOf } from './workload.mjs';

const folder = join(root, 'build/bench');
const program = join(folder, 'particles');
const FLAGS = ['-O3', '-march=native', '-ffp-contract=off'];

/** @returns {void} */
export function buildNative() {
  const sources = ['cpp/memory', 'cpp/jobs', 'cpp/particles', 'tests/bench/suites/particles'].flatMap(
    (path) =>
      readdirSync(join(root, path))
        .filter((name) => name.endsWith('.cpp'))
        .map((name) => join(path, name)),
  );
  const compiler = nativeCompiler();
  mkdirSync(folder, { recursive: true });
  run(compiler, [...FLAGS, '-std=c++20', '-DNDEBUG', '-pthread', '-Icpp', ...sources, '-o', program]);
  console.log(`Native: ${outputOf(compiler, ['--version'])?.split('\n')[0]}, ${FLAGS.join(' ')}\n`);
}

/**
 * @param {import('./workload.mjs').Case} params
 * @param {'aos' | 'soa'} layout
 * @returns {import('../../harness/suite.mjs').Trial}
 */
export function native(params, layout) {
  const file = join(folder, `${process.pid}.f32`);
  writeFileSync(
    file,
    Float32Array.from({ length: params.count }, (_, i) => firstLifetime(i, params.deaths)),
  );
  const child = spawn(program, [layout, params.count, DT, LIFETIME, file].map(String), {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();

  /** @type {(command: string, argument?: number) => Promise<number>} */
  async function ask(command, argument = 0) {
    child.stdin.write(`${command} ${argument}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error(`The native program ended during ${command}.`);
    return Number(value);
  }

  async function snapshot() {
    await ask('snapshot');
    return new Float32Array(new Uint8Array(readFileSync(file)).buffer);
  }
  const { items, check } = trialOf(
    params,
    { refill: () => ask('refill'), step: () => ask('step'), snapshot },
    0,
  );
  return { items, check, measure: (milliseconds) => ask('measure', milliseconds), close: () => rmSync(file) };
}
