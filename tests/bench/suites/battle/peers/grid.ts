import { MAP } from '../../../../../examples/battle/sim/terrain.js';
import type { Column } from './storage.js';

/**
 * A uniform grid that a counting sort rebuilds for each tick, over the box that its points are in. It keeps copies
 * of them in cell order, so the cells of a row are one run of memory.
 */
export class Grid {
  readonly cell: number;
  /** Empty cells around the points, which spare a search near one of them from clamping. */
  readonly border: number;
  readonly starts: Int32Array;
  readonly cells: Int32Array;
  readonly ids: Int32Array;
  readonly x: Float32Array;
  readonly z: Float32Array;
  readonly radii: Float32Array;
  left = 0.5;
  top = 0.5;
  columns = 0;
  rows = 0;
  count = 0;

  constructor(capacity: number, cell: number, border: number) {
    this.cell = cell;
    this.border = border;
    this.starts = new Int32Array((Math.ceil((2 * MAP.half) / cell) + 2 * border + 2) ** 2);
    this.cells = new Int32Array(capacity);
    this.ids = new Int32Array(capacity);
    this.x = new Float32Array(capacity);
    this.z = new Float32Array(capacity);
    this.radii = new Float32Array(capacity);
  }

  /** Sorts the first `count` of some entities, which lie in a box: its least and greatest x, and then z. */
  fill(ids: Int32Array, count: number, box: Float64Array, x: Column, z: Column, radii: Column): void {
    const { starts, cells, cell, border, ids: sortedIds, x: sortedX, z: sortedZ, radii: sortedRadii } = this;
    const scale = 1 / cell;
    const left = (this.left = (Math.floor(box[0] * scale) - border) * cell);
    const top = (this.top = (Math.floor(box[2] * scale) - border) * cell);
    const columns = (this.columns = (((box[1] - left) * scale) | 0) + border + 1);
    const rows = (this.rows = (((box[3] - top) * scale) | 0) + border + 1);
    const size = columns * rows;
    this.count = count;
    starts.fill(0, 0, size + 1);
    // These short loops take half the time of two long ones, in which each load waits for the store before it.
    for (let i = 0; i < count; i++) {
      cells[i] = (((z[ids[i]] - top) * scale) | 0) * columns + (((x[ids[i]] - left) * scale) | 0);
    }
    for (let i = 0; i < count; i++) starts[cells[i]]++;
    for (let at = 0, sum = 0; at <= size; at++) starts[at] = sum = (sum + starts[at]) | 0;
    for (let i = 0; i < count; i++) cells[i] = --starts[cells[i]];
    for (let i = 0; i < count; i++) sortedIds[cells[i]] = ids[i];
    for (let slot = 0; slot < count; slot++) {
      const id = sortedIds[slot];
      sortedX[slot] = x[id];
      sortedZ[slot] = z[id];
      sortedRadii[slot] = radii[id];
    }
  }
}
