import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { checksum, ENTITIES, plainPart, pull, scatter } from './system.mjs';

/** @typedef {import('../../harness/suite.mjs').Trial} Trial */

/**
 * @param {(time: number) => unknown} step
 * @param {() => number | Promise<number>} sum The checksum of the last step.
 * @param {() => unknown} close
 * @returns {Trial}
 */
function trial(step, sum, close) {
  let time = 0;
  const run = () => step((time += 0.01));
  return {
    items: ENTITIES,
    run,
    async check() {
      // After the last round, it is a timed run that is checked.
      if (time === 0) await run();
      const { stores, ids } = plainPart(0, 1);
      pull(stores, ids, time);
      assert.equal(await sum(), checksum(stores, ids));
    },
    close,
  };
}

/** @type {(count: number) => () => Trial} */
const processes = (count) => () => {
  const script = new URL('process.mjs', import.meta.url);
  const children = Array.from({ length: count }, (_, part) => fork(script, [`${part}`, `${count}`]));
  for (const child of children) child.on('exit', (code) => assert.ok(!code, 'A process failed.'));
  /** @type {(request: number | 'checksum') => Promise<number>} */
  const ask = async (request) => {
    for (const child of children) child.send(request);
    const answers = await Promise.all(children.map((child) => once(child, 'message')));
    return answers.reduce((sum, [answer]) => sum + answer, 0);
  };
  return trial(
    ask,
    () => ask('checksum'),
    () => children.forEach((child) => child.disconnect()),
  );
};

/** @type {(size: number) => () => Promise<Trial>} */
const workers = (size) => async () => {
  const { createWorld, getStore, query, trait, types } = await import('parvi');
  const { createWorkerPool } = await import('parvi/worker');
  const [Position, Pull] = [0, 1].map(() => trait({ x: types.f32(), y: types.f32() }));
  const world = createWorld();
  const ids = world.spawnMany(ENTITIES, Position, Pull);
  const stores = { Position: getStore(world, Position), Pull: getStore(world, Pull) };
  scatter(stores.Position, ids);
  const pool = createWorkerPool(() => new Worker(new URL('jobs.mjs', import.meta.url)), {
    size,
  });
  return trial(
    (time) => pool.run('pull', world, { Position, Pull }, query(world, [Position, Pull]), time),
    () => checksum(stores, ids),
    () => pool.dispose(),
  );
};

/** @type {import('../../harness/suite.mjs').Suite} */
export default {
  title: 'a compute-heavy system, split between workers or between processes; an item is an entity',
  cases: [{ name: '100k' }],
  contenders: {
    '1 process': processes(1),
    '2 processes': processes(2),
    '1 worker': workers(1),
    '2 workers': workers(2),
  },
  // Both gains are over the same plain process, so the pool's own costs count against it.
  ratios: [
    { label: 'gain of 1 worker', of: '1 worker', over: '1 process' },
    { label: 'gain of 2 workers', of: '2 workers', over: '1 process' },
    { label: 'gain of 2 processes', of: '2 processes', over: '1 process' },
    {
      label: 'gain of 2 workers over that of 2 processes',
      of: '2 workers',
      over: '2 processes',
      atLeast: 0.9,
    },
  ],
};
