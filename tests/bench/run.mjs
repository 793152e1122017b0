// `npm run bench -- [suite...] [--case part] [--contender part] [--rounds n]`
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { checkGeneratedModule } from '../../wasm-build/engine.mjs';
import { main, run, StepError } from '../../wasm-build/toolchain/commands.mjs';
import { installDependencies, packageCommand } from '../../wasm-build/toolchain/dependencies.mjs';
import { machineIsBusy } from './harness/load.mjs';
import { matches, race } from './harness/race.mjs';
import { report } from './harness/report.mjs';
import { loadSuite, suiteNames, suiteUrl } from './harness/suite.mjs';

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        case: { type: 'string', multiple: true, default: [] },
        contender: { type: 'string', multiple: true, default: [] },
        rounds: { type: 'string', default: '11' },
      },
    });
  } catch (error) {
    throw new StepError(`${String(error)}\nThe options are --case, --contender and --rounds.`);
  }
}

await main(async () => {
  const { positionals, values } = readArguments();
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1) throw new StepError('--rounds takes a whole number above 0.');
  const known = suiteNames();
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new StepError(`there is no suite "${unknown}". Suites: ${known.join(', ')}.`);

  installDependencies();
  checkGeneratedModule();
  // Contenders import `parvi` by name, which resolves to dist/ as it does for a user.
  run(packageCommand('tsdown'), []);
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);

  let casesRun = 0;
  for (const name of positionals.length > 0 ? positionals : known) {
    const url = suiteUrl(name);
    const suite = await loadSuite(url);
    const cases = suite.cases.filter((params) => matches(params.name, values.case));
    if (cases.length === 0) continue;
    console.log(`\n## ${name}: ${suite.title}\n`);
    await suite.setUp?.();
    const results = [];
    const disturbed = [];
    let wasBusy = await machineIsBusy();
    for (const params of cases) {
      const schedule = { rounds, roundMs: 30, warmUpMs: 150 };
      results.push({
        params,
        rounds: await race(url, suite.cases.indexOf(params), values.contender, schedule),
      });
      if (results.at(-1)?.rounds.size) casesRun++;
      const isBusy = await machineIsBusy();
      if (wasBusy || isBusy) disturbed.push(params.name);
      wasBusy = isBusy;
    }
    console.log(report(suite, results));
    if (disturbed.length > 0) console.log(`\nOther programs were running around: ${disturbed.join('; ')}.`);
  }
  if (casesRun === 0) throw new StepError('nothing matches that --case and --contender.');
});
