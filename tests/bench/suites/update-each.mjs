import assert from 'node:assert/strict';
import { kootaApi, numericTrait } from '../harness/koota-api.mjs';

/** @typedef {{ count: number }} Case */

/**
 * @param {'parvi' | 'koota'} library
 * @param {boolean} isBuffer
 * @returns {(params: Case) => Promise<import('../harness/suite.mjs').Trial>}
 */
const frame =
  (library, isBuffer) =>
  async ({ count }) => {
    const api = await kootaApi(library);
    // Halves and quarters are exact in f32, so every contender must give the same numbers.
    const Position = numericTrait(api, { x: 0.5, y: 0.5 }, isBuffer);
    const Velocity = numericTrait(api, { x: 0.5, y: 0.25 }, isBuffer);
    const Health = numericTrait(api, { current: 0.5, regeneration: 0.25 }, isBuffer);
    const world = api.createWorld();
    for (let i = 0; i < count; i++) world.spawn(Position, Velocity, Health);

    let frames = 0;
    return {
      items: count * 3,
      run() {
        const dt = frames++ % 2 === 0 ? 0.5 : 0.25;
        world.query(Position, Velocity).updateEach(([position, velocity]) => {
          position.x += velocity.x * dt;
          position.y += velocity.y * dt;
        });
        world.query(Position, Velocity).updateEach(([position, velocity]) => {
          if (position.x > 2) velocity.x = -0.5;
          else if (position.x < 0) velocity.x = 0.5;
        });
        world.query(Health).updateEach(([health]) => {
          health.current += health.regeneration * dt;
        });
      },
      check() {
        const expected = { x: 0.5, y: 0.5, current: 0.5 };
        for (let done = 0, speed = 0.5; done < frames; done++) {
          const dt = done % 2 === 0 ? 0.5 : 0.25;
          expected.x += speed * dt;
          expected.y += 0.25 * dt;
          expected.current += 0.25 * dt;
          speed = expected.x > 2 ? -0.5 : expected.x < 0 ? 0.5 : speed;
        }
        const entities = world.query(Position);
        assert.equal(entities.length, count);
        for (const entity of entities) {
          assert.deepEqual({ ...entity.get(Position), current: entity.get(Health)?.current }, expected);
        }
      },
    };
  };

/** @type {(params: Case) => boolean} */
const where = ({ count }) => count === 100_000;

/** @type {import('../harness/suite.mjs').Suite<Case>} */
export default {
  title: 'a frame of three queries, each with its own updateEach callback; an item is one callback call',
  cases: [
    { name: '1k', count: 1000 },
    { name: '100k', count: 100_000 },
  ],
  contenders: {
    'parvi, buffer traits': frame('parvi', true),
    'parvi, plain traits': frame('parvi', false),
    koota: frame('koota', false),
  },
  ratios: [
    { label: 'buffer traits against koota', of: 'parvi, buffer traits', over: 'koota', atLeast: 5, where },
    { label: 'plain traits against koota', of: 'parvi, plain traits', over: 'koota', atLeast: 3, where },
  ],
};
