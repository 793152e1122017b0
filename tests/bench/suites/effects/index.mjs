/** @typedef {import('./workload.mjs').Case} Case */
/** @typedef {(params: Case) => Promise<import('../../harness/suite.mjs').Trial>} Contender */

/** @type {(layout: 'aos' | 'soa', threads: number) => Contender} */
const parvi = (layout, threads) => async (params) =>
  (await import('./parvi.mjs')).parvi(params, layout, threads);

/** @type {(isTurbulent: boolean) => Contender} */
const quarks = (isTurbulent) => async (params) => (await import('./quarks.mjs')).quarks(params, isTurbulent);

/** @type {import('../../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'one step of an effect with a cone emitter, drag and turbulence; an item is a particle',
  cases: Object.entries({ '10k': 10_000, '100k': 100_000, '1M': 1_000_000 }).map(([name, count]) => ({
    name,
    count,
  })),
  contenders: {
    'AoS, 1 thread': parvi('aos', 1),
    'AoS, 2 threads': parvi('aos', 2),
    'SoA, 1 thread': parvi('soa', 1),
    'three.quarks': quarks(true),
    'three.quarks, calm': quarks(false),
  },
  ratios: [
    { label: '1 thread against three.quarks', of: 'AoS, 1 thread', over: 'three.quarks', atLeast: 20 },
    { label: '2 threads against three.quarks', of: 'AoS, 2 threads', over: 'three.quarks', atLeast: 20 },
    // The two make their turbulence differently, so this shows how much of the lead remains if theirs were free.
    {
      label: '1 thread against three.quarks without turbulence',
      of: 'AoS, 1 thread',
      over: 'three.quarks, calm',
    },
  ],
};
