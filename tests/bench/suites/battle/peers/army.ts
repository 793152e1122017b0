// One army's grids, and the searches on them.
import { STATS } from '../../../../../examples/battle/sim/stats.js';
import { Grid } from './grid.js';
import { NONE, type Columns } from './storage.js';

/** Two soldiers touch only if they are in neighbouring cells of this size. */
const FINE = 2;
const COARSE = 8;
const LARGEST_RADIUS = Math.max(...STATS.map(({ radius }) => radius));
const SIGHT = Float64Array.from(STATS, ({ sight }) => sight);

export class Army {
  readonly #columns: Columns;
  readonly #fine: Grid;
  readonly #coarse: Grid;
  /** For each corner of the coarse grid, the units above it and to its left. */
  readonly #sums: Int32Array;
  readonly #box = new Float64Array(4);
  readonly #ids: Int32Array;

  constructor(columns: Columns, capacity: number) {
    this.#columns = columns;
    this.#fine = new Grid(capacity, FINE, (2 * LARGEST_RADIUS) / FINE);
    this.#coarse = new Grid(capacity, COARSE, 0);
    this.#sums = new Int32Array(this.#coarse.starts.length);
    this.#ids = new Int32Array(capacity);
  }

  update(members: ArrayLike<number>): void {
    const { x: allX, z: allZ, radius: allRadii } = this.#columns.Body;
    const { pushX, pushZ, blocked } = this.#columns.Crowd;
    const [ids, box] = [this.#ids, this.#box];
    const count = members.length;
    let left = count > 0 ? Infinity : 0;
    let top = left;
    let right = -left;
    let bottom = -left;
    for (let i = 0; i < count; i++) {
      const id = (ids[i] = members[i]);
      const x = allX[id];
      const z = allZ[id];
      if (x < left) left = x;
      if (x > right) right = x;
      if (z < top) top = z;
      if (z > bottom) bottom = z;
      pushX[id] = pushZ[id] = blocked[id] = 0;
    }
    box.set([left, right, top, bottom]);
    this.#fine.fill(ids, count, box, allX, allZ, allRadii);
    this.#coarse.fill(ids, count, box, allX, allZ, allRadii);
    this.#sumCells();
  }

  #sumCells(): void {
    const { starts, columns, rows } = this.#coarse;
    const sums = this.#sums;
    const width = columns + 1;
    sums.fill(0, 0, width);
    for (let row = 0; row < rows; row++) {
      const first = starts[row * columns];
      for (let column = 0; column <= columns; column++) {
        sums[(row + 1) * width + column] =
          sums[row * width + column] + starts[row * columns + column] - first;
      }
    }
  }

  /** Visits each pair once. A soldier looks only at the soldiers after it, and vehicles find the other pairs. */
  separate(): void {
    const { starts, columns, count, left, top, x: xs, z: zs, radii } = this.#fine;
    for (let own = 0; own < count; own++) {
      const x = xs[own];
      const z = zs[own];
      const radius = radii[own];
      const cell = (((z - top) / FINE) | 0) * columns + (((x - left) / FINE) | 0);
      if (2 * radius <= FINE) {
        const limit = 4 * radius * radius;
        for (let other = own + 1, end = starts[cell + 2]; other < end; other++) {
          const dx = xs[other] - x;
          const dz = zs[other] - z;
          if (dx * dx + dz * dz < limit && radii[other] === radius) this.#push(own, other);
        }
        for (let other = starts[cell + columns - 1], end = starts[cell + columns + 2]; other < end; other++) {
          const dx = xs[other] - x;
          const dz = zs[other] - z;
          if (dx * dx + dz * dz < limit && radii[other] === radius) this.#push(own, other);
        }
        continue;
      }
      for (let middle = cell - 2 * columns; middle <= cell + 2 * columns; middle += columns) {
        for (let other = starts[middle - 2], end = starts[middle + 3]; other < end; other++) {
          const dx = xs[other] - x;
          const dz = zs[other] - z;
          const room = radius + radii[other];
          if (dx * dx + dz * dz < room * room && (other > own || radii[other] < radius))
            this.#push(own, other);
        }
      }
    }
  }

  #push(a: number, b: number): void {
    const { x, z, radii, ids } = this.#fine;
    const { headingX, headingZ } = this.#columns.Body;
    const { pushX, pushZ, blocked } = this.#columns.Crowd;
    const dx = x[b] - x[a];
    const dz = z[b] - z[a];
    const distance = Math.sqrt(dx * dx + dz * dz);
    if (distance === 0) return;
    const room = radii[a] + radii[b];
    const overlap = (room - distance) / (room * distance);
    const first = ids[a];
    const second = ids[b];
    pushX[first] -= dx * overlap;
    pushZ[first] -= dz * overlap;
    pushX[second] += dx * overlap;
    pushZ[second] += dz * overlap;
    // Half of `|a| + a` is `max(0, a)` with no branch to mispredict.
    const ahead = dx * headingX[first] + dz * headingZ[first];
    const behind = dx * headingX[second] + dz * headingZ[second];
    blocked[first] += (Math.abs(ahead) + ahead) * 0.5 * overlap;
    blocked[second] += (Math.abs(behind) - behind) * 0.5 * overlap;
  }

  /** Whether there may be a unit within `reach` of a cell of another army's coarse grid. */
  #isNear(x: number, z: number, reach: number): boolean {
    const { left, top, columns, rows } = this.#coarse;
    const firstColumn = Math.max(0, ((x - reach - left) / COARSE) | 0);
    const endColumn = Math.min(columns, (((x + COARSE + reach - left) / COARSE) | 0) + 1);
    const firstRow = Math.max(0, ((z - reach - top) / COARSE) | 0);
    const endRow = Math.min(rows, (((z + COARSE + reach - top) / COARSE) | 0) + 1);
    if (firstColumn >= endColumn || firstRow >= endRow) return false;
    const sums = this.#sums;
    const upper = firstRow * (columns + 1);
    const lower = endRow * (columns + 1);
    return (
      sums[lower + endColumn] - sums[lower + firstColumn] >
      sums[upper + endColumn] - sums[upper + firstColumn]
    );
  }

  /** Gives each unit the nearest enemy in sight. One test rules out all the units of a cell and a kind. */
  look(enemies: Army): void {
    const { starts, columns, rows, left, top, ids, x: xs, z: zs } = this.#coarse;
    const { ids: enemyIds, x: enemyX, z: enemyZ } = enemies.#coarse;
    const { enemy, dx, dz } = this.#columns.Target;
    const { kind } = this.#columns.Unit;
    let hint = NONE;
    for (let row = 0, cell = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++, cell++) {
        const end = starts[cell + 1];
        if (starts[cell] === end) continue;
        let seeingKinds = 0;
        for (let which = SIGHT.length - 1; which >= 0; which--) {
          if (!enemies.#isNear(left + column * COARSE, top + row * COARSE, SIGHT[which] + LARGEST_RADIUS))
            break;
          seeingKinds |= 1 << which;
        }
        for (let own = starts[cell]; own < end; own++) {
          const id = ids[own];
          const maySee = seeingKinds !== 0 && ((seeingKinds >> kind[id]) & 1) !== 0;
          const found = maySee ? enemies.#nearest(xs, zs, own, kind[id], hint) : NONE;
          if (found === NONE) {
            enemy[id] = NONE;
            continue;
          }
          hint = found;
          enemy[id] = enemyIds[found];
          dx[id] = enemyX[found] - xs[own];
          dz[id] = enemyZ[found] - zs[own];
        }
      }
    }
  }

  /**
   * The slot of the nearest unit in sight. It starts from the answer to the last search, which was close by, and
   * reads of each row only the cells that could hold a nearer one.
   */
  #nearest(fromX: Float32Array, fromZ: Float32Array, from: number, kind: number, hint: number): number {
    const { starts, columns, rows, left, top, x: xs, z: zs, radii } = this.#coarse;
    const x = fromX[from];
    const z = fromZ[from];
    let least = SIGHT[kind];
    let best = NONE;
    if (hint !== NONE) {
      const toEdge =
        Math.sqrt((xs[hint] - x) * (xs[hint] - x) + (zs[hint] - z) * (zs[hint] - z)) - radii[hint];
      if (toEdge <= least) {
        least = toEdge;
        best = hint;
      }
    }
    let reach = least + LARGEST_RADIUS;
    const lastRow = Math.min(rows - 1, ((z + reach - top) / COARSE) | 0);
    for (let row = Math.max(0, ((z - reach - top) / COARSE) | 0); row <= lastRow; row++) {
      const beyond = Math.abs(top + (row + 0.5) * COARSE - z) - COARSE / 2;
      const gap = (Math.abs(beyond) + beyond) * 0.5;
      if (gap > reach) continue;
      const half = Math.sqrt(reach * reach - gap * gap);
      const first = Math.max(0, ((x - half - left) / COARSE) | 0);
      const last = Math.min(columns - 1, ((x + half - left) / COARSE) | 0);
      if (first > last) continue;
      for (let at = starts[row * columns + first], end = starts[row * columns + last + 1]; at < end; at++) {
        const squared = (xs[at] - x) * (xs[at] - x) + (zs[at] - z) * (zs[at] - z);
        if (squared >= reach * reach) continue;
        const toEdge = Math.sqrt(squared) - radii[at];
        if (toEdge >= least) continue;
        least = toEdge;
        reach = least + LARGEST_RADIUS;
        best = at;
      }
    }
    return best;
  }

  /** Takes health from each unit that touched a circle at the last update. */
  blast(x: number, z: number, radius: number, damage: number): void {
    const { starts, columns, rows, left, top, ids, x: xs, z: zs, radii } = this.#fine;
    const { health } = this.#columns.Unit;
    const reach = radius + LARGEST_RADIUS;
    const first = Math.max(0, ((x - reach - left) / FINE) | 0);
    const last = Math.min(columns - 1, ((x + reach - left) / FINE) | 0);
    const lastRow = first > last ? -1 : Math.min(rows - 1, ((z + reach - top) / FINE) | 0);
    for (let row = Math.max(0, ((z - reach - top) / FINE) | 0); row <= lastRow; row++) {
      for (let at = starts[row * columns + first], end = starts[row * columns + last + 1]; at < end; at++) {
        if ((xs[at] - x) ** 2 + (zs[at] - z) ** 2 <= (radius + radii[at]) ** 2) health[ids[at]] -= damage;
      }
    }
  }
}
