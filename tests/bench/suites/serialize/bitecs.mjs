import { addComponent, addComponents, addEntity, createWorld, hasComponent, query } from 'bitecs';
import {
  createObserverDeserializer,
  createObserverSerializer,
  createSnapshotDeserializer,
  createSnapshotSerializer,
  createSoADeserializer,
  createSoASerializer,
  f32,
  u16,
} from 'bitecs/serialization';
import { hasTag } from './workload.mjs';

// Just enough. Its snapshot copies the rest of its buffer on each call, and the default one is 100 MB.
const BYTES_AN_ENTITY = 56;

/**
 * Its diff looks up the type of the array for each value, and finds one of its own tags sooner.
 * @template Column
 * @param {typeof f32} tag
 * @param {Column} column
 * @returns {Column}
 */
const tagged = (tag, column) => /** @type {Column} */ (tag(/** @type {number[]} */ (column)));

/** @param {number} count */
function makeSide(count) {
  const column = () => tagged(f32, new Float32Array(count + 1));
  const vector = () => ({ x: column(), y: column(), z: column() });
  const [Position, Velocity, Health, Tag] = [
    vector(),
    vector(),
    { points: tagged(u16, new Uint16Array(count + 1)) },
    {},
  ];
  const world = createWorld();
  const withData = [Position, Velocity, Health];
  const contents = () => ({
    columns: [...Object.values(Position), ...Object.values(Velocity), Health.points],
    isTagged: (/** @type {number} */ id) => hasComponent(world, id, Tag),
    count: query(world, withData).length,
  });
  return { world, withData, all: [...withData, Tag], Position, Tag, contents };
}

/**
 * A stream is its observer serializer, for what comes and goes, with its SoA serializer in diff mode.
 * @param {number} count
 * @returns {import('./workload.mjs').Library<ArrayBuffer[]>}
 */
export function library(count) {
  const { world, withData, all, Position, Tag, contents } = makeSide(count);
  const ids = Array.from({ length: count }, (_, index) => {
    const id = addEntity(world);
    addComponents(world, id, ...withData);
    if (hasTag(index)) addComponent(world, id, Tag);
    return id;
  });
  const room = () => new ArrayBuffer(count * BYTES_AN_ENTITY);
  const snapshot = createSnapshotSerializer(world, all, room());

  return {
    source: { ids, ...contents() },
    save: () => [snapshot()],
    loader() {
      const copy = makeSide(count);
      const load = createSnapshotDeserializer(copy.world, copy.all);
      /** @type {Map<number, number>} */
      let newIds;
      return {
        take: ([message]) => (newIds = load(message)),
        contents: () => ({ ...copy.contents(), idOf: (id) => newIds.get(id) ?? 0 }),
      };
    },
    stream() {
      const copy = makeSide(count);
      const newIds = createSnapshotDeserializer(copy.world, copy.all)(snapshot());
      const writeEvents = createObserverSerializer(world, Position, all.slice(1), { buffer: room() });
      const readEvents = createObserverDeserializer(copy.world, copy.Position, copy.all.slice(1));
      const writeValues = createSoASerializer(withData, { diff: true, buffer: room() });
      const readValues = createSoADeserializer(copy.withData, { diff: true });
      // The snapshot has brought what the first call reports.
      writeEvents();
      writeValues(ids);
      return {
        diff: () => [writeEvents(), writeValues(ids)],
        replica: {
          take([events, values]) {
            readEvents(events, newIds);
            readValues(values, newIds);
          },
          contents: () => ({ ...copy.contents(), idOf: (id) => newIds.get(id) ?? 0 }),
        },
      };
    },
    sizeOf: (parts) => parts.reduce((sum, part) => sum + part.byteLength, 0),
  };
}
