import assert from 'node:assert/strict';
import { kootaApi } from '../../harness/koota-api.mjs';
import { COUNT, operations, sceneFor } from './operations.mjs';

/** @typedef {{ name: string }} Case */
/** @typedef {import('../../harness/suite.mjs').Trial} Trial */

/** @type {(library: 'parvi' | 'koota', isBuffer: boolean) => (params: Case) => Promise<Trial>} */
const contender =
  (library, isBuffer) =>
  async ({ name }) => {
    const [work, expected] = operations[name](sceneFor(await kootaApi(library), isBuffer));
    const run = () => assert.equal(work(), expected);
    return { items: COUNT, run, check: run };
  };

/** @type {import('../../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'the same calls on parvi and on koota, 1,000 at a time; an item is what the case names',
  cases: Object.keys(operations).map((name) => ({ name })),
  contenders: {
    'parvi, plain': contender('parvi', false),
    'parvi, buffer': contender('parvi', true),
    koota: contender('koota', false),
  },
  ratios: [
    { label: 'plain against koota', of: 'parvi, plain', over: 'koota', atLeast: 1 },
    { label: 'buffer against koota', of: 'parvi, buffer', over: 'koota', atLeast: 1 },
  ],
};
