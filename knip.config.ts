// Knip finds files, exports and packages that nothing uses, and cycles of imports.
export default {
  // What a page, a process or a test loads by its path.
  entry: [
    'js/addons/*/index.ts',
    'examples/*/{main,server}.{ts,tsx}',
    'examples/{node/*.mjs,shared/navigation.ts,vite.config.ts}',
    'tests/**/*.test{,-d}.{ts,tsx}',
    'tests/hosts/{jobs/*,report,worker-script}.ts',
    'tests/bench/suites/{*,*/index,compiled/{arithmetic,commands,game}}.mjs',
    'tests/{browser/worker-scenarios.ts,docs/claims.mjs,package/react-18.mjs,package/app/*}',
  ],
  ignore: ['wasm-build/generated/**', 'tests/bundlers/app/**', 'tests/package/jest-app/**'],
  // These are run or loaded by path, or imported by a sample in the docs.
  ignoreDependencies: [
    '@dimforge/rapier3d-compat',
    '@arethetypeswrong/cli',
    'directed',
    'protobufjs-6',
    'protobufjs-7',
  ],
  include: ['files', 'dependencies', 'unlisted', 'unresolved', 'exports', 'types', 'cycles'],
  ignoreExportsUsedInFile: { interface: true, type: true },
};
