import { trialOf } from './workload.mjs';

/** @typedef {{ work: import('./workload.mjs').Work }} Case */

/**
 * @param {() => Promise<{ library: Parameters<typeof trialOf>[2] }>} load
 * @param {number} count
 * @returns {(params: Case) => Promise<import('./workload.mjs').Trial>}
 */
const contender =
  (load, count) =>
  async ({ work }) =>
    trialOf(work, count, (await load()).library);

/** @type {import('../../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'a world of 100,000 entities as bytes; an item is an entity of that world',
  cases: [
    { name: 'save', work: 'save' },
    { name: 'load', work: 'load' },
    { name: 'diff, 1% changed', work: 'diff' },
    { name: 'apply it', work: 'apply' },
  ],
  contenders: {
    'parvi 100k': contender(() => import('./parvi.mjs'), 100_000),
    bitECS: contender(() => import('./bitecs.mjs'), 100_000),
    'parvi 1M': contender(() => import('./parvi.mjs'), 1_000_000),
  },
  ratios: [
    {
      label: 'speed over bitECS',
      of: 'parvi 100k',
      over: 'bitECS',
      atLeast: ({ work }) => (work === 'diff' ? 5 : 10),
      where: ({ work }) => work !== 'apply',
    },
    { label: 'cost of an item, 1M over 100k', of: 'parvi 100k', over: 'parvi 1M', atMost: 1.5 },
  ],
};
