// `npm run build:engine`: regenerates the committed module.
import { buildEngine, generatedFolder } from './engine.mjs';
import { main } from './toolchain/commands.mjs';
import { installDependencies } from './toolchain/dependencies.mjs';

await main(() => {
  installDependencies();
  buildEngine(generatedFolder);
});
