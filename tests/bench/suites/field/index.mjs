import { trial, workloads } from './workloads.mjs';

/** @typedef {import('./workloads.mjs').WorkloadName} WorkloadName */
/** @typedef {{ workload: WorkloadName, scale: number }} Case */

/** @type {(load: () => Promise<{ default: import('./workloads.mjs').MakeScene }>) => (params: Case) => any} */
const contender =
  (load) =>
  async ({ workload, scale }) =>
    trial((await load()).default, workload, scale);

const [PER_ENTITY, COMPILED, BULK] = ['parvi, per entity', 'parvi, compiled', 'parvi, bulk'];
const LISTENED = 'parvi, bulk, listened';

const peers = {
  piecs: contender(() => import('./piecs.mjs')),
  'wolf-ecs': contender(() => import('./wolf-ecs.mjs')),
  bitECS: contender(() => import('./bitecs.mjs')),
  miniplex: contender(() => import('./miniplex.mjs')),
  koota: contender(() => import('./koota.mjs')),
};
const over = Object.keys(peers);

/** @type {import('../../harness/suite.mjs').Suite<Case>} */
export default {
  title:
    'the five workloads of noctjs/ecs-benchmark, at their size and at 100 times it; an item is an entity',
  cases: /** @type {const} */ (['Node', 'Chromium']).flatMap((host) =>
    [1, 100].flatMap((scale) =>
      /** @type {WorkloadName[]} */ (Object.keys(workloads)).map((workload) => ({
        name: `${workload} ×${scale}, ${host}`,
        host,
        workload,
        scale,
      })),
    ),
  ),
  contenders: {
    [PER_ENTITY]: contender(() => import('./parvi.mjs')),
    [COMPILED]: contender(() => import('./parvi-compiled.mjs')),
    [BULK]: contender(() => import('./parvi-bulk.mjs')),
    [LISTENED]: contender(async () => {
      const { sceneIn } = await import('./parvi-bulk.mjs');
      const { listenElsewhere } = await import('../../harness/listeners.mjs');
      const world = (await import('parvi')).createWorld();
      await listenElsewhere(world);
      return { default: (names) => sceneIn(world, names) };
    }),
    ...peers,
  },
  ratios: [
    { label: 'per entity against the best peer', of: PER_ENTITY, over },
    { label: 'compiled against the best peer', of: COMPILED, over, atLeast: 1 },
    { label: 'bulk against the best peer', of: BULK, over, atLeast: ({ scale }) => (scale === 1 ? 1 : 2) },
    { label: 'listened against the best peer', of: LISTENED, over, atLeast: 1 },
  ],
  sampleMs: 1,
  limitMs: 3000,
};
