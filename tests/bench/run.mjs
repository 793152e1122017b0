// `npm run bench -- [suite...] [--case part] [--contender part] [--rounds n] [--record]`
// `--record` keeps each suite's results in results/, and generates the tables and charts in docs/ again.
import { parseArgs } from 'node:util';
import { checkGeneratedModule } from '../../wasm-build/engine.mjs';
import { main, run, StepError } from '../../wasm-build/toolchain/commands.mjs';
import { installDependencies, packageCommand } from '../../wasm-build/toolchain/dependencies.mjs';
import { machineIsBusy } from './harness/load.mjs';
import { nodeHost } from './harness/node-host.mjs';
import { matches, race } from './harness/race.mjs';
import { hereAndNow, writeRecording } from './harness/recordings.mjs';
import { report } from './harness/report.mjs';
import { loadSuite, suiteNames, suiteUrl } from './harness/suite.mjs';
import { summarize } from './harness/summary.mjs';
import { writePages } from './pages/index.mjs';

/** @typedef {import('./harness/race.mjs').Host} Host */
/** @typedef {import('./harness/suite.mjs').Suite} Suite */

/** @type {Record<string, (url: string) => Host | Promise<Host>>} */
const HOSTS = {
  Node: nodeHost,
  // Imported late, since it needs the dependencies installed.
  Chromium: async (url) => (await import('./harness/chromium-host.mjs')).chromiumHost(url),
};

/**
 * Runs the cases of one host, and prints their tables.
 * @param {Host} host
 * @param {Suite} suite
 * @param {Suite['cases']} cases
 * @param {string[]} contenders
 * @param {number} rounds
 * @returns {Promise<import('./harness/summary.mjs').CaseSummary[]>}
 */
async function runCases(host, suite, cases, contenders, rounds) {
  const results = [];
  let wasBusy = await machineIsBusy();
  for (const params of cases) {
    const schedule = { rounds, roundMs: 30, warmUpMs: 150 };
    const outcome = await race(host, suite, suite.cases.indexOf(params), contenders, schedule);
    const isBusy = await machineIsBusy();
    const disturbed = wasBusy || isBusy;
    results.push({ name: params.name, host: host.version, disturbed, ...summarize(suite, params, outcome) });
    wasBusy = isBusy;
  }
  if (suite.cases.some((params) => params.host === 'Chromium')) console.log(`\n### ${host.version}`);
  console.log(`\n${report(results, suite.limitMs)}`);
  return results;
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        case: { type: 'string', multiple: true, default: [] },
        contender: { type: 'string', multiple: true, default: [] },
        rounds: { type: 'string', default: '11' },
        record: { type: 'boolean', default: false },
      },
    });
  } catch (error) {
    throw new StepError(`${String(error)}\nThe options are --case, --contender, --rounds and --record.`);
  }
}

await main(async () => {
  const { positionals, values } = readArguments();
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1) throw new StepError('--rounds takes a whole number above 0.');
  if (values.record && values.case.length + values.contender.length > 0)
    throw new StepError('--record keeps whole suites. Leave out --case and --contender.');
  const known = suiteNames();
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new StepError(`there is no suite "${unknown}". Suites: ${known.join(', ')}.`);

  installDependencies();
  checkGeneratedModule();
  // Contenders import `parvi` by name, which resolves to dist/ as it does for a user.
  run(packageCommand('tsdown'), []);
  console.log(`Node ${process.versions.node}, ${hereAndNow().machine}`);

  let casesRun = 0;
  for (const name of positionals.length > 0 ? positionals : known) {
    const url = suiteUrl(name);
    const suite = await loadSuite(url);
    const cases = suite.cases.filter((params) => matches(params.name, values.case));
    if (cases.length === 0) continue;
    console.log(`\n## ${name}: ${suite.title}`);
    await suite.setUp?.();
    const results = [];
    for (const [hostName, openHost] of Object.entries(HOSTS)) {
      const own = cases.filter(({ host = 'Node' }) => host === hostName);
      if (own.length === 0) continue;
      const host = await openHost(url);
      results.push(...(await runCases(host, suite, own, values.contender, rounds).finally(host.close)));
    }
    casesRun += results.filter(({ nanoseconds }) => Object.keys(nanoseconds).length > 0).length;
    if (values.record) {
      const { title, limitMs } = suite;
      await writeRecording(name, { title, ...hereAndNow(), rounds, limitMs, cases: results });
      await writePages();
    }
  }
  if (casesRun === 0) throw new StepError('nothing matches that --case and --contender.');
});
