import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';
import { WRAPPER_LAYERS } from './tests/runner/layers.mjs';

/**
 * Lets a folder of js/ import values from itself and from `allowed` alone. Types are free: the public ones name
 * each other, and none is left at run time.
 * @param {string} files
 * @param {string[]} allowed
 * @returns {import('eslint').Linter.Config}
 */
function layer(files, allowed) {
  const outside = Object.keys(WRAPPER_LAYERS).filter((folder) => !allowed.includes(folder));
  const patterns = [
    {
      regex: `^(parvi|(\\.\\./)+(index\\.js|(${outside.join('|')})/))`,
      allowTypeImports: true,
      message: 'Imports point one way: see tests/runner/layers.mjs.',
    },
  ];
  return { files: [files], rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['build', 'dist', 'wasm-build/generated'] },
  js.configs.recommended,
  ts.configs.recommendedTypeChecked,
  {
    languageOptions: { parserOptions: { project: 'tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'array-callback-return': 'error',
      'max-lines': ['error', 400],
      'no-extend-native': 'error',
      // tsc checks names, in JavaScript files too.
      'no-undef': 'off',
      'no-unreachable-loop': 'error',
      'no-warning-comments': 'error',
      'no-restricted-imports': [
        'error',
        {
          patterns: [{ group: ['**/generated/*'], message: 'Only js/engine touches the generated module.' }],
        },
      ],
      '@typescript-eslint/no-empty-object-type': 'off',
      // Without noUncheckedIndexedAccess, it calls a truthful `array[i]!` needless.
      '@typescript-eslint/no-unnecessary-type-assertion': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
      '@typescript-eslint/require-array-sort-compare': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ['js/engine/**'], rules: { 'no-restricted-imports': 'off' } },
  // A new folder may import nothing until it has its place.
  layer('js/*/**', []),
  Object.entries(WRAPPER_LAYERS).map(([folder, below]) => layer(`js/${folder}/**`, [folder, ...below])),
  {
    // Tests pass wrong values on purpose, and these rules cannot see a JSDoc cast.
    files: ['tests/**', '**/*.mjs'],
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      '@typescript-eslint/no-unsafe-argument': 'off',
      '@typescript-eslint/no-unsafe-assignment': 'off',
      '@typescript-eslint/no-unsafe-call': 'off',
      '@typescript-eslint/no-unsafe-member-access': 'off',
      '@typescript-eslint/no-unsafe-return': 'off',
      '@typescript-eslint/require-await': 'off',
      '@typescript-eslint/unbound-method': 'off',
    },
  },
  {
    files: ['tests/types/**'],
    rules: { '@typescript-eslint/no-unused-expressions': 'off', '@typescript-eslint/no-unused-vars': 'off' },
  },
);
