// The ground, and the way across it. It is the same for every battle.

/**
 * A square around the origin, with y up. Corner `(column, row)` of its grid has the index
 * `row * MAP.corners + column`, and lies at x = `column * MAP.cell - MAP.half`, z = `row * MAP.cell - MAP.half`.
 */
export const MAP = { half: 480, cell: 5, corners: 193, edge: 478 };

/** Each has x, z, its radius and its height. Their mirror images through the origin stand there too. */
const MOUNTAINS = [
  [0, 120, 62, 40],
  [10, 330, 75, 52],
  [150, 225, 50, 26],
  [190, -30, 46, 22],
  [-170, 440, 70, 38],
];

function elevation(x: number, z: number): number {
  let height = 7 + 4 * Math.cos(x / 61 + z / 97) + 3 * Math.cos(x / 37 - z / 43);
  const crags = 1 + 0.16 * Math.cos(x / 9 + z / 14) * Math.cos(z / 8 - x / 19);
  for (const [atX, atZ, radius, top] of MOUNTAINS) {
    const distance = Math.min(Math.hypot(x - atX, z - atZ), Math.hypot(x + atX, z + atZ));
    if (distance < radius) height += top * crags * Math.cos((distance / radius) * (Math.PI / 2)) ** 2;
  }
  return height;
}

/** The height of each corner. */
export const HEIGHTS = Float32Array.from({ length: MAP.corners ** 2 }, (_, corner) =>
  elevation(
    (corner % MAP.corners) * MAP.cell - MAP.half,
    Math.floor(corner / MAP.corners) * MAP.cell - MAP.half,
  ),
);

/** The height and the slopes at a place on the map. It uses only its arguments, so systems can call it. */
export function groundAt(
  heights: ArrayLike<number>,
  map: typeof MAP,
  x: number,
  z: number,
): { height: number; slopeX: number; slopeZ: number } {
  const [u, v] = [(x + map.half) / map.cell, (z + map.half) / map.cell];
  const [column, row] = [Math.floor(u), Math.floor(v)];
  const corner = row * map.corners + column;
  const [a, b] = [heights[corner], heights[corner + 1]];
  const [c, d] = [heights[corner + map.corners], heights[corner + map.corners + 1]];
  const near = a + (b - a) * (u - column);
  const far = c + (d - c) * (u - column);
  return {
    height: near + (far - near) * (v - row),
    slopeX: (b - a + (d - c - b + a) * (v - row)) / map.cell,
    slopeZ: (far - near) / map.cell,
  };
}

/** The ground's height at a place on the map. */
export function heightAt(x: number, z: number): number {
  const inside = (at: number): number => Math.max(-MAP.edge, Math.min(MAP.edge, at));
  return groundAt(HEIGHTS, MAP, inside(x), inside(z)).height;
}

/** The time from each corner to one column of the grid, by the fast sweeping method. High ground is slow. */
function travelTimes(goalColumn: number): Float64Array {
  const size = MAP.corners;
  const times = new Float64Array(size * size).fill(1e9);
  for (let row = 0; row < size; row++) times[row * size + goalColumn] = 0;
  for (let sweep = 0; sweep < 8; sweep++) {
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) {
        const row = sweep & 1 ? i : size - 1 - i;
        const column = sweep & 2 ? j : size - 1 - j;
        const at = row * size + column;
        const cost = 1 + Math.max(0, HEIGHTS[at] - 14) * 0.6;
        const a = Math.min(times[column > 0 ? at - 1 : at], times[column < size - 1 ? at + 1 : at]);
        const b = Math.min(times[row > 0 ? at - size : at], times[row < size - 1 ? at + size : at]);
        const time =
          Math.abs(a - b) >= cost
            ? Math.min(a, b) + cost
            : (a + b + Math.sqrt(2 * cost * cost - (a - b) ** 2)) / 2;
        times[at] = Math.min(times[at], time);
      }
    }
  }
  return times;
}

function flowFields(): Float32Array {
  const size = MAP.corners;
  const flow = new Float32Array(2 * size * size * 2);
  [size - 1, 0].forEach((goalColumn, team) => {
    const times = travelTimes(goalColumn);
    for (let row = 0; row < size - 1; row++) {
      for (let column = 0; column < size - 1; column++) {
        const at = row * size + column;
        const x = times[at] - times[at + 1] + times[at + size] - times[at + size + 1];
        const z = times[at] - times[at + size] + times[at + 1] - times[at + size + 1];
        const length = Math.hypot(x, z) || 1;
        flow[(team * size * size + at) * 2] = x / length;
        flow[(team * size * size + at) * 2 + 1] = z / length;
      }
    }
  });
  return flow;
}

/** For each team, and each cell by its first corner, the x and z of the quickest way to the enemy's edge. */
export const FLOW = flowFields();

/** The direction in which a team advances from a place on the map. Systems can call it. */
export function flowAt(
  flow: ArrayLike<number>,
  map: typeof MAP,
  team: number,
  x: number,
  z: number,
): [number, number] {
  const [column, row] = [Math.floor((x + map.half) / map.cell), Math.floor((z + map.half) / map.cell)];
  const at = ((team * map.corners + row) * map.corners + column) * 2;
  return [flow[at], flow[at + 1]];
}
