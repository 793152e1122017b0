// `npm run bench:docs` generates the tables and charts in docs/ again from the recorded results. It measures nothing.
import { main } from '../../wasm-build/toolchain/commands.mjs';
import { installDependencies } from '../../wasm-build/toolchain/dependencies.mjs';
import { writePages } from './pages/index.mjs';

await main(async () => {
  installDependencies();
  await writePages();
});
