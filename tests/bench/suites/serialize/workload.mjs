// What every contender of this suite does, and how its results are checked.
import assert from 'node:assert/strict';

/** @typedef {import('../../harness/suite.mjs').Trial} Trial */
/** @typedef {'save' | 'load' | 'diff' | 'apply'} Work */

/**
 * A library's world. Each entity has a position, a velocity and health, and one in four has a tag.
 * @typedef {object} Scene
 * @property {ArrayLike<number>} ids In the order of spawning.
 * @property {(Float32Array | Uint16Array)[]} columns Position's x, y and z, velocity's, and health.
 * @property {(id: number) => boolean} isTagged
 */

/**
 * Where messages arrive.
 * @template Message
 * @typedef {object} Replica
 * @property {(message: Message) => void} take
 * @property {() => Omit<Scene, 'ids'> & { count: number, idOf: (sourceId: number) => number }} contents
 * @property {() => void} [close]
 */

/**
 * @template Message
 * @typedef {object} Library
 * @property {Scene} source
 * @property {() => Message} save
 * @property {() => Replica<Message>} loader An empty world that takes what `save` makes.
 * @property {() => { diff: () => Message, replica: Replica<Message> }} stream The replica is up to date.
 * @property {(message: Message) => number} sizeOf
 */

/** @type {(index: number) => boolean} */
export const hasTag = (index) => index % 4 === 0;

/**
 * Gives every field a value of its own, so that no default or run can stand for it.
 * @param {Scene} scene
 */
function fill({ ids, columns }) {
  columns.forEach((column, field) => {
    for (let i = 0; i < ids.length; i++) column[ids[i]] = 1 + ((i * 7919 + field * 104_729) % 65_521) / 7;
  });
}

/**
 * Makes a function that moves one entity in a hundred, others each time, by writing to the columns.
 * @param {Scene} scene
 * @returns {() => void}
 */
function mover({ ids, columns }) {
  let state = 1;
  return () => {
    for (let start = 0; start < ids.length; start += 100) {
      state = (state * 48_271) % 2_147_483_647;
      const id = ids[start + (state % 100)];
      for (let axis = 0; axis < 3; axis++) columns[axis][id] += 0.37;
    }
  };
}

/** @type {(source: Scene, replica: Replica<any>) => void} */
function checkSame({ ids, columns }, replica) {
  const copy = replica.contents();
  assert.equal(copy.count, ids.length);
  for (let i = 0; i < ids.length; i++) {
    const id = copy.idOf(ids[i]);
    const isSame = columns.every((column, field) => column[ids[i]] === copy.columns[field][id]);
    if (!isSame || copy.isTagged(id) !== hasTag(i)) assert.fail(`entity ${ids[i]} arrived changed`);
  }
}

/** @typedef {{ prepare?: () => void, run: () => void, check: () => void, message: () => unknown }} Steps */

/** @type {Record<Work, (library: Library<any>) => Steps>} */
const works = {
  save({ source, save, loader }) {
    /** @type {unknown} */
    let message;
    const check = () => {
      const replica = loader();
      replica.take(message);
      checkSame(source, replica);
      replica.close?.();
    };
    return { run: () => (message = save()), check, message: () => message };
  },

  load({ source, save, loader }) {
    const message = save();
    /** @type {Replica<unknown>} */
    let replica;
    return {
      prepare() {
        replica?.close?.();
        replica = loader();
      },
      run: () => replica.take(message),
      check: () => checkSame(source, replica),
      message: () => message,
    };
  },

  diff({ source, stream }) {
    const { diff, replica } = stream();
    const move = mover(source);
    /** @type {unknown} */
    let message;
    let isDelivered = true;
    const deliver = () => {
      if (!isDelivered) replica.take(message);
      isDelivered = true;
    };
    return {
      prepare() {
        deliver();
        move();
        isDelivered = false;
      },
      run: () => (message = diff()),
      check() {
        deliver();
        checkSame(source, replica);
      },
      message: () => message,
    };
  },

  apply({ source, stream }) {
    const { diff, replica } = stream();
    const move = mover(source);
    /** @type {unknown} */
    let message;
    return {
      prepare() {
        move();
        message = diff();
      },
      run: () => replica.take(message),
      check: () => checkSame(source, replica),
      message: () => message,
    };
  },
};

/**
 * @param {Work} work
 * @param {number} count
 * @param {(count: number) => Library<any>} makeLibrary
 * @returns {Trial}
 */
export function trialOf(work, count, makeLibrary) {
  const before = process.memoryUsage.rss();
  const library = makeLibrary(count);
  fill(library.source);
  const { message, ...steps } = works[work](library);
  steps.prepare?.();
  steps.run();
  // After one run, so that garbage from the later ones does not count.
  const peak = process.resourceUsage().maxRSS * 1024 - before;
  return {
    ...steps,
    items: count,
    figures: () => ({
      'bytes of a message, an entity': library.sizeOf(message()) / count,
      'peak memory, bytes an entity': peak / count,
    }),
  };
}
