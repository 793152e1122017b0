import { javascript } from './javascript.mjs';
import { buildNative, native } from './native.mjs';

/** @typedef {import('./workload.mjs').Case} Case */

/** @type {(layout: 'aos' | 'soa', threads: number) => (params: Case) => Promise<import('../../harness/suite.mjs').Trial>} */
const parvi = (layout, threads) => async (params) =>
  (await import('./parvi.mjs')).parvi(params, layout, threads);

/** @type {(params: Case) => boolean} */
const where = ({ count }) => count === 1_000_000;

/** @type {import('../../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'one step of a full pool; an item is a particle',
  cases: Object.entries({ '10k': 10_000, '100k': 100_000, '1M': 1_000_000 }).flatMap(([name, count]) => [
    { name, count, deaths: false },
    { name: `${name}, deaths`, count, deaths: true },
  ]),
  setUp: buildNative,
  contenders: {
    'AoS, 1 thread': parvi('aos', 1),
    'AoS, 2 threads': parvi('aos', 2),
    'AoS, native': (params) => native(params, 'aos'),
    'JavaScript loop': javascript,
    'SoA, 1 thread': parvi('soa', 1),
    'SoA, 2 threads': parvi('soa', 2),
    'SoA, native': (params) => native(params, 'soa'),
    'three.quarks': async (params) => (await import('./quarks.mjs')).quarks(params),
  },
  ratios: Object.entries({ AoS: 3, SoA: 4 }).flatMap(([layout, atLeast]) => {
    const [one, two] = [`${layout}, 1 thread`, `${layout}, 2 threads`];
    return [
      { label: `${layout}: 2 threads against JavaScript`, of: two, over: 'JavaScript loop', atLeast, where },
      { label: `${layout}: 2 threads against 1`, of: two, over: one, atLeast: 1.3, where },
      { label: `${layout}: native against 1 thread`, of: `${layout}, native`, over: one, atMost: 1.3, where },
      { label: `${layout}: 2 threads against three.quarks`, of: two, over: 'three.quarks' },
    ];
  }),
};
