import { trial, workloads } from './workloads.mjs';

/** @typedef {import('./workloads.mjs').WorkloadName} WorkloadName */
/** @typedef {{ workload: WorkloadName, scale: number }} Case */

/** @type {(load: () => Promise<{ default: import('./workloads.mjs').MakeScene }>) => (params: Case) => any} */
const contender =
  (load) =>
  async ({ workload, scale }) =>
    trial((await load()).default, workload, scale);

const [PER_ENTITY, BULK] = ['parvi, per entity', 'parvi, bulk'];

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
    [BULK]: contender(() => import('./parvi-bulk.mjs')),
    ...peers,
  },
  ratios: [
    { label: 'per entity against the best peer', of: PER_ENTITY, over },
    { label: 'bulk against the best peer', of: BULK, over, atLeast: ({ scale }) => (scale === 1 ? 1 : 2) },
  ],
  sampleMs: 1,
  limitMs: 3000,
};
