import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { generatedFolder } from '../../wasm-build/engine.mjs';
import { mainGlue, workerGlue } from '../../wasm-build/glue.mjs';
import { bytesExpression } from '../../wasm-build/wasm-text.mjs';

test.each([
  ['no bytes', []],
  ['one byte', [255]],
  ['every pair of bytes', Array.from({ length: 65536 }, (_, i) => [i >> 8, i & 255]).flat()],
])('the text form gives back %s', (_, bytes) => {
  expect([...runInNewContext(bytesExpression(Uint8Array.from(bytes)))]).toEqual(bytes);
});

test('the generated module is ASCII and can stand in an inline script', () => {
  const text = readFileSync(join(generatedFolder, 'engine.js'), 'latin1');
  expect(/[^\r\n -~]|<\/script|<!--/i.exec(text)?.[0]).toBeUndefined();
});

test('glue of an unknown layout is refused', () => {
  for (const trim of [mainGlue, workerGlue]) expect(() => trim('var Module;')).toThrow('Adapt glue.mjs');
});
