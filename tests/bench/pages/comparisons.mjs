// Chooses the rows of the two summary tables in docs/performance.md, and of the README's.

/**
 * A row shows the lowest and the highest of its ratios.
 * @typedef {object} Comparison
 * @property {string} work
 * @property {string} beside
 * @property {string} suite
 * @property {RegExp} cases
 * @property {string[]} ratios Their labels.
 */

/** @type {(work: string, beside: string, suite: string, cases: RegExp, ...ratios: string[]) => Comparison} */
const row = (work, beside, suite, cases, ...ratios) => ({ work, beside, suite, cases, ratios });

const BEST_PEER = 'The best of five other libraries';
const PER_ENTITY = 'per entity against the best peer';

export const GAINS = [
  row(
    'A compiled move, state machine or n-body',
    'A plain loop',
    'compiled',
    /^(move|state|n-body)/,
    'over the loop',
  ),
  row(
    'Five workloads at their own size, compiled',
    BEST_PEER,
    'field',
    /×1,/,
    'compiled against the best peer',
  ),
  row('The same at 100 times the size', BEST_PEER, 'field', /×100,/, 'compiled against the best peer'),
  row('Flocking with the spatial index', 'A hand-written grid', 'spatial', /^flock/, 'over the grid'),
  row('100k transforms in trees', 'three.js', 'transforms', /steady/, '1 thread against three.js'),
  row(
    '`updateEach` over 100k entities',
    'koota',
    'update-each',
    /100k/,
    'buffer traits against koota',
    'plain traits against koota',
  ),
  row('Spawning and destroying one at a time', 'bitECS', 'churn', /^spawn/, 'against bitECS'),
  row('The same in bulk', 'bitECS', 'churn', /^spawn/, 'bulk calls against bitECS'),
  row('Saving 100k entities', 'bitECS', 'serialize', /^save/, 'speed over bitECS'),
  row('Loading them', 'bitECS', 'serialize', /^load/, 'speed over bitECS'),
  row(
    "100 clients' views of 50k moving units",
    '@colyseus/schema',
    'replication',
    /^all/,
    'speed over colyseus',
  ),
  row('Particles with drag and turbulence', 'three.quarks', 'effects', /./, '1 thread against three.quarks'),
];

const battle = (/** @type {string} */ work, /** @type {string} */ beside, /** @type {string} */ ratio) =>
  row(work, beside, 'battle', /./, ratio);

export const HEADLINES = [
  battle('A whole frame of Battle, with 50,000 units', 'Hand-tuned loops on bitECS', '1 thread over bitECS'),
  battle('The same on two threads', 'The same loops, on one thread', '2 threads over bitECS'),
  ...GAINS.filter(({ suite }) => !['field', 'replication'].includes(suite)),
];

export const LOSSES = [
  row('Your own loops over columns', BEST_PEER, 'field', /^(packed|simple|frag)/, PER_ENTITY),
  row('Spawning and destroying one at a time', BEST_PEER, 'field', /^entity_cycle/, PER_ENTITY),
  row('Adding and removing one at a time', BEST_PEER, 'field', /^add_remove/, PER_ENTITY),
  row('A kernel over four entities', 'A plain loop', 'kernels', /^move 4$/, 'kernel, 1 thread over the loop'),
  row(
    'A kernel over a random 10% of a million',
    'A plain loop',
    'kernels',
    /10%/,
    'kernel, 1 thread over the loop',
  ),
  row(
    'One search that finds 50 neighbours',
    'kdbush or flatbush',
    'spatial',
    /50 found/,
    'one call over the best tree',
  ),
  row(
    'Reading class instances with `get`',
    "koota's fastest loop",
    'classes',
    /./,
    "system against koota's fastest",
    "query and get against koota's fastest",
  ),
];
