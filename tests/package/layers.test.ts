import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { root } from '../../wasm-build/source-hash.mjs';
import { forbiddenIncludes } from '../runner/layers.mjs';

const eslint = new ESLint({ cwd: root, overrideConfig: tseslint.configs.disableTypeChecked });

test.for([
  ['js/engine/module.ts', '../../wasm-build/generated/engine.js', true],
  ['js/particles/index.ts', '../../wasm-build/generated/engine.js', false],
  ['js/world/world.ts', '../state/store.js', true],
  ['js/state/store.ts', '../world/world.js', false],
  ['js/serialize/codec/apply.ts', '../wire/json.js', true],
  ['js/serialize/codec/apply.ts', '../../kernel/index.js', false],
  ['js/react/index.ts', '../index.js', false],
  ['js/worker/pool.ts', '../engine/module.js', false],
  ['js/unplaced/index.ts', '../base/errors.js', false],
] as const)('%s may import %s: %s', async ([filePath, source, isAllowed]) => {
  const [{ messages }] = await eslint.lintText(`export * from '${source}';`, { filePath });
  expect(messages.map(({ ruleId }) => ruleId?.replace('@typescript-eslint/', ''))).toEqual(
    isAllowed ? [] : ['no-restricted-imports'],
  );
});

test('a C++ folder includes only those below it, and only the bindings include embind', () => {
  const text = ['<span>', '"memory/heap.hpp"', '"ecs/world.hpp"', '"kernel/plan.hpp"', '<emscripten/bind.h>']
    .map((header) => `#include ${header}`)
    .join('\n');
  expect(forbiddenIncludes('cpp/ecs/query.cpp', text)).toEqual(['kernel/plan.hpp', 'emscripten/bind.h']);
  expect(forbiddenIncludes('cpp/bindings/kernel.cpp', text)).toEqual([]);
});
