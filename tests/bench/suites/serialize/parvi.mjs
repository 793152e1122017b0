import { createWorld, getStore, hasComponent, query, trait, types } from 'parvi';
import { createCodec } from 'parvi/serialize';
import { hasTag } from './workload.mjs';

/** @typedef {import('parvi').World} World */

/**
 * @param {number} count
 * @returns {import('./workload.mjs').Library<Uint8Array>}
 */
export function library(count) {
  const options = { capacity: count + 1 };
  const vector = () => trait({ x: types.f32(), y: types.f32(), z: types.f32() }, options);
  const [Position, Velocity, Health, Tag] = [
    vector(),
    vector(),
    trait({ points: types.u16() }, options),
    trait(),
  ];
  const codec = createCodec({ Position, Velocity, Health, Tag });

  /** @param {World} world */
  const dataOf = (world) => ({
    columns: [
      ...Object.values(getStore(world, Position)),
      ...Object.values(getStore(world, Velocity)),
      getStore(world, Health).points,
    ],
    isTagged: (/** @type {number} */ id) => hasComponent(world, id, Tag),
    count: query(world, [Position, Velocity, Health]).length,
  });

  const world = createWorld();
  const ids = world.spawnMany(count, Position, Velocity, Health);
  world.addMany(
    ids.filter((_, index) => hasTag(index)),
    Tag,
  );

  return {
    source: { ids, ...dataOf(world) },
    save: () => codec.save(world),
    loader() {
      const copy = createWorld();
      /** @type {ReadonlyMap<number, number>} */
      let newIds;
      return {
        take: (message) => (newIds = codec.load(copy, message)),
        contents: () => ({ ...dataOf(copy), idOf: (id) => newIds.get(id) ?? 0 }),
        close: () => copy.destroy(),
      };
    },
    stream() {
      const copy = createWorld();
      const [sender, receiver] = [codec.createSender(world), codec.createReceiver(copy)];
      receiver.apply(sender.diff());
      return {
        diff: () => sender.diff(),
        replica: {
          take: (message) => receiver.apply(message),
          contents: () => ({ ...dataOf(copy), idOf: (id) => receiver.idOf(id) ?? 0 }),
        },
      };
    },
    sizeOf: (message) => message.length,
  };
}
