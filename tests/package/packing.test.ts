import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { generatedFolder } from '../../wasm-build/engine.mjs';
import { mainGlue, workerGlue } from '../../wasm-build/glue.mjs';
import { assignOwners, PARTS } from '../../wasm-build/split.mjs';
import { bytesExpression } from '../../wasm-build/wasm-text.mjs';

test.each([
  ['no bytes', []],
  ['one byte', [255]],
  ['every pair of bytes', Array.from({ length: 65536 }, (_, i) => [i >> 8, i & 255]).flat()],
])('the text form gives back %s', (_, bytes) => {
  expect([...runInNewContext(bytesExpression(Uint8Array.from(bytes)))]).toEqual(bytes);
});

test.each(['engine', ...PARTS])('the generated %s.js is ASCII and can stand in an inline script', (name) => {
  const text = readFileSync(join(generatedFolder, `${name}.js`), 'latin1');
  expect(/[^\r\n -~]|<\/script|<!--/i.exec(text)?.[0]).toBeUndefined();
});

test('glue of an unknown layout is refused', () => {
  for (const trim of [mainGlue, workerGlue]) expect(() => trim('var Module;')).toThrow('Adapt glue.mjs');
});

const METHOD = '_ZN5parvi6kernel3Run9run_blockEj';

function ownersOf(calls: Record<string, string[]>) {
  const exports = ['world_add', 'kernel_run', 'snapshot_save'].map((name): [string, string] => [name, name]);
  const callees = new Map(Object.entries(calls));
  return Object.fromEntries(assignOwners({ callees, exports, addressed: [METHOD] }));
}

test('a part takes its namespace and what it alone calls, and leaves what is shared', () => {
  const calls = {
    world_add: ['grow'],
    kernel_run: ['grow', 'sort'],
    snapshot_save: ['sort'],
    [METHOD]: ['emit'],
    grow: [],
    sort: ['swap'],
    swap: [],
    emit: ['emit', 'an_import'],
  };
  expect(ownersOf(calls)).toEqual({
    ...{ world_add: 'core', grow: 'core', sort: 'core', swap: 'core' },
    ...{ kernel_run: 'kernel', [METHOD]: 'kernel', emit: 'kernel', snapshot_save: 'snapshot' },
  });
});

test('a call from the core into a part fails the build', () => {
  expect(() => ownersOf({ world_add: ['grow'], grow: [METHOD], [METHOD]: [] })).toThrow(
    `grow is in the core but calls ${METHOD}`,
  );
});
