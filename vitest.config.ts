import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('js', import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^parvi$/, replacement: `${source}/index.ts` },
      { find: /^parvi\/(.*)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  test: { include: ['tests/js/**/*.test.{ts,tsx}'], testTimeout: 30_000 },
});
