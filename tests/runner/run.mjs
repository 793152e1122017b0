// `npm test`, `npm run lint` and `npm run format`. Arguments name stages or groups; those after `--` go to
// the stage's own runner.
import { main, StepError } from '../../wasm-build/toolchain/commands.mjs';
import { installDependencies } from '../../wasm-build/toolchain/dependencies.mjs';
import { groups, stages } from './stages.mjs';

/**
 * @param {string[]} words
 * @returns {string[]}
 */
function stagesNamedBy(words) {
  const names = (words.length > 0 ? words : ['test']).flatMap((word) => groups.get(word) ?? [word]);
  const unknown = names.find((name) => !stages.has(name));
  if (unknown === undefined) return [...new Set(names)];
  throw new StepError(
    `there is no stage "${unknown}". Stages: ${[...stages.keys()].join(', ')}. ` +
      `Groups: ${[...groups.keys()].join(', ')}.`,
  );
}

await main(async () => {
  const words = process.argv.slice(2);
  const split = words.includes('--') ? words.indexOf('--') : words.length;
  const names = stagesNamedBy(words.slice(0, split));
  installDependencies();

  const report = [];
  let failures = 0;
  for (const name of names) {
    console.log(`\n=== ${name} ===`);
    const start = performance.now();
    let outcome = 'ok';
    try {
      await stages.get(name)?.(words.slice(split + 1));
    } catch (error) {
      console.error(error instanceof StepError ? `parvi: ${error.message}` : error);
      outcome = 'FAILED';
      failures++;
    }
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    report.push(`${name.padEnd(14)}${outcome.padEnd(7)}${seconds.padStart(6)} s`);
  }
  console.log(`\n${report.join('\n')}\nstages: ${names.length - failures} passed, ${failures} failed`);
  if (failures > 0) process.exitCode = 1;
});
