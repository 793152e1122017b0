import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { index: 'js/index.ts' },
  platform: 'neutral',
  dts: true,
});
