import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../../../wasm-build/source-hash.mjs';

// The `types` stage checks these against parvi. Here they are shown to be koota programs, with the same types.
const programs = ['app', 'helpers'].map((name) => join(root, `tests/types/koota-${name}.test-d.ts`));
const entries = {
  koota: join(root, 'node_modules/koota/dist/index.d.ts'),
  parvi: join(root, 'js/index.ts'),
};

let program: ts.Program;

beforeAll(() => {
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: [],
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => {
    const text = readFileSync(path, 'utf8');
    return programs.includes(path) ? text.replaceAll("from 'parvi", "from 'koota") : text;
  };
  program = ts.createProgram([...programs, ...Object.values(entries)], options, host);
}, 120_000);

test.each(programs)('%s compiles against koota', { timeout: 120_000 }, (path) => {
  const source = program.getSourceFile(path)!;
  const problems = program.getSemanticDiagnostics(source).map(({ start = 0, messageText }) => {
    return `${source.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
  });
  expect(source.text).toContain("from 'koota/react'");
  expect(problems).toEqual([]);
});

test("parvi's declarations export every name that koota's do, but $internal", () => {
  const checker = program.getTypeChecker();
  const [theirs, ours] = Object.values(entries).map((path) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)!)!)
      .map(({ name }) => name),
  );
  expect(theirs).toContain('TraitRecord');
  expect(theirs.filter((name) => !ours.includes(name))).toEqual(['$internal']);
});
