// The system that every contender runs: the pull of many attractors on each entity.

/** @typedef {{ readonly x: Float32Array, readonly y: Float32Array }} Columns */
/** @typedef {{ readonly Position: Columns, readonly Pull: Columns }} Stores */

export const ENTITIES = 100_000;
const ATTRACTORS = 96;

/**
 * @param {Stores} stores
 * @param {Uint32Array} ids
 * @param {number} time Moves the attractors, so that the results of another run do not pass the check.
 */
export function pull({ Position: { x, y }, Pull }, ids, time) {
  for (let i = 0; i < ids.length; i++) {
    const id = ids[i];
    let sumX = 0;
    let sumY = 0;
    for (let attractor = 0; attractor < ATTRACTORS; attractor++) {
      const dx = attractor * 3 + time - x[id];
      const dy = ((attractor * 37) & 255) - y[id];
      const squared = dx * dx + dy * dy + 1;
      const strength = 1 / (squared * Math.sqrt(squared));
      sumX += dx * strength;
      sumY += dy * strength;
    }
    Pull.x[id] = sumX;
    Pull.y[id] = sumY;
  }
}

/**
 * @param {Columns} position
 * @param {Uint32Array} ids
 */
export function scatter({ x, y }, ids) {
  for (const id of ids) [x[id], y[id]] = [(id * 0.618) % 300, (id * 0.377) % 256];
}

/**
 * One of several equal parts of the entities, in ordinary arrays.
 * @param {number} part
 * @param {number} parts
 * @returns {{ stores: Stores, ids: Uint32Array }}
 */
export function plainPart(part, parts) {
  const columns = () => ({ x: new Float32Array(ENTITIES + 1), y: new Float32Array(ENTITIES + 1) });
  const stores = { Position: columns(), Pull: columns() };
  const ids = new Uint32Array(ENTITIES / parts).map((_, i) => 1 + (part * ENTITIES) / parts + i);
  scatter(stores.Position, ids);
  return { stores, ids };
}

/**
 * A whole number that depends on every bit of the results. Those of the parts add up to that of the whole.
 * @param {Stores} stores
 * @param {Uint32Array} ids
 * @returns {number}
 */
export function checksum({ Pull }, ids) {
  const [x, y] = [Pull.x, Pull.y].map((column) => new Uint32Array(column.slice().buffer));
  return ids.reduce((sum, id) => sum + (Math.imul(x[id] ^ Math.imul(y[id], 31), 2 * id + 1) >>> 0), 0);
}
