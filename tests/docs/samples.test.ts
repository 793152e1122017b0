import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import ts from 'typescript';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../wasm-build/source-hash.mjs';
import { packageCommand } from '../../wasm-build/toolchain/dependencies.mjs';
import { launchChromium, runInBrowser } from '../support/chromium.js';
import { command } from '../support/command.js';
import { pages, samplesIn, withChecks, type Sample } from './samples.js';

// An app with the built package in its node_modules. Peers such as React resolve from the checkout above it.
const app = join(root, 'build/docs');
const samples = pages.flatMap((page) => samplesIn(page, readFileSync(join(root, page), 'utf8')));

const block = (code: string, info = 'ts') => samplesIn('', `\`\`\`${info}\n${code}\n\`\`\`\n`)[0];
const faulty = (
  [
    ['a type error', block('const count: number = "one";'), /not assignable/],
    ['a type error in a block that is not run', block('missing();', 'js no-run'), /Cannot find name/],
    [
      'a wrong value',
      block('new Float32Array([1, 2]); // => [1, 3]'),
      /says \[1, 3\], but the value is \[1, 2\]/,
    ],
    [
      'a wrong value in a browser',
      block('crossOriginIsolated; // => false', 'ts browser'),
      /the value is true/,
    ],
    ['a call that does not throw', block('JSON.parse("1"); // throws it'), /but it does not/],
    ['another error than it says', block('JSON.parse("{"); // throws RangeError'), /it threw SyntaxError/],
    ['a claim that never runs', block('for (const n of [0].slice(1)) n; // => 0'), /did not run/],
    ['a claim on a declaration', block('const one = 1; // => 1'), /must follow an expression/],
  ] as const
).map(([fault, sample, message], index) => ({
  fault,
  message,
  sample: { ...sample, page: `fault-${index}` },
}));

const pathOf = ({ page, line }: Sample, extension: string) =>
  join(app, `${page.replace(/\W/g, '-')}-${line}.${extension}`);

let program: ts.Program;
let browser: Promise<Browser> | undefined;

beforeAll(async () => {
  const installed = join(app, 'node_modules/parvi');
  rmSync(app, { recursive: true, force: true });
  mkdirSync(installed, { recursive: true });
  writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
  copyFileSync(join(root, 'package.json'), join(installed, 'package.json'));
  copyFileSync(join(import.meta.dirname, 'claims.mjs'), join(app, 'claims.mjs'));
  await command(packageCommand('tsdown'), ['--out-dir', join(installed, 'dist')], { cwd: root });

  const files = [...samples, ...faulty.map(({ sample }) => sample)].map((sample) => {
    writeFileSync(pathOf(sample, sample.extension), sample.code);
    return pathOf(sample, sample.extension);
  });
  program = ts.createProgram(files, {
    strict: true,
    checkJs: true,
    allowJs: true,
    noEmit: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    moduleDetection: ts.ModuleDetectionKind.Force,
    jsx: ts.JsxEmit.ReactJSX,
    types: ['node', '@webgpu/types'],
  });
});

afterAll(async () => {
  await (await browser)?.close();
});

async function check(sample: Sample): Promise<void> {
  const source = program.getSourceFile(pathOf(sample, sample.extension))!;
  const problems = [
    ...program.getSyntacticDiagnostics(source),
    ...program.getSemanticDiagnostics(source),
  ].map(({ start = 0, messageText }) => {
    const line = sample.line + 1 + source.getLineAndCharacterOfPosition(start).line;
    return `${sample.page}:${line}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
  });
  if (problems.length > 0) throw new Error(problems.join('\n'));
  if (sample.host === 'no-run') return;

  const module = pathOf(sample, 'mjs');
  writeFileSync(module, withChecks(sample));
  if (sample.host === 'node') await command(process.execPath, [module], { cwd: app, timeout: 30_000 });
  else await runInBrowser(await (browser ??= launchChromium({ webgpu: true })), app, module);
}

describe.concurrent('a sample compiles, runs and gives the results that it states', () => {
  test.for(samples.map((sample) => [`${sample.page}:${sample.line}`, sample] as const))('%s', ([, sample]) =>
    check(sample),
  );
});

describe.concurrent('the check refuses', () => {
  test.for(faulty)('$fault', async ({ sample, message }) => {
    await expect(check(sample)).rejects.toThrow(message);
  });
});
