import { grid } from './grid.mjs';
import { parviOn } from './parvi.mjs';
import { boxIntersect, flatbush, kdbush } from './peers.mjs';

/** @typedef {import('./workload.mjs').Case} Case */

/** @type {[name: string, work: Case['work'], neighbours: number][]} */
const WORK = [
  ['flock of 6', 'flock', 6],
  ['flock of 20', 'flock', 20],
  ['nearest enemy of 20', 'enemy', 20],
  ['pairs', 'pairs', 2],
  ['update', 'update', 6],
  ['within, 6 found', 'within', 6],
  ['within, 50 found', 'within', 50],
  ['nearest 1', 'nearest', 1],
  ['nearest 10', 'nearest', 10],
];

/**
 * @type {(label: string, of: string, over: string[], atLeast: number, ...work: Case['work'][]) =>
 *   import('../../harness/suite.mjs').Ratio<Case>}
 */
const target = (label, of, over, atLeast, ...work) => ({
  label,
  of,
  over,
  atLeast,
  where: (params) => work.includes(params.work),
  onlyWhere: true,
});

/** @type {import('../../harness/suite.mjs').Suite<Case>} */
export default {
  title:
    'neighbours in 2D; an item is an entity, with the rebuild included, or one call of within or nearest',
  cases: WORK.flatMap(([name, work, neighbours]) =>
    /** @type {const} */ (['uniform', 'clustered']).flatMap((spread) =>
      [1e5, 1e6].map((entities) => {
        return {
          name: `${name}: ${spread} ${entities < 1e6 ? '100k' : '1M'}`,
          work,
          neighbours,
          spread,
          entities,
        };
      }),
    ),
  ),
  contenders: {
    parvi: parviOn(1),
    'parvi, 2 threads': parviOn(2),
    'hand-written grid': grid,
    kdbush,
    flatbush,
    'box-intersect': boxIntersect,
  },
  ratios: [
    target('over the grid', 'parvi', ['hand-written grid'], 4, 'flock', 'enemy'),
    {
      ...target('2 threads over the grid', 'parvi, 2 threads', ['hand-written grid'], 6.5, 'flock'),
      onlyWhere: false,
    },
    target('flocking over kdbush', 'parvi', ['kdbush'], 15, 'flock'),
    target('building over the best tree', 'parvi', ['flatbush', 'box-intersect'], 5, 'pairs', 'update'),
    target('one call over the best tree', 'parvi', ['kdbush', 'flatbush'], 1, 'within', 'nearest'),
  ],
};
