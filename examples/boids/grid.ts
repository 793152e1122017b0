/** Boids sorted into the unit squares of a sky whose edges wrap round. */
export interface Grid {
  readonly width: number;
  readonly height: number;
  /** The boids of cell c are `sorted[starts[c]]` up to `sorted[starts[c + 1]]`. */
  readonly starts: Uint32Array;
  readonly sorted: Uint32Array;
}

/** Its arrays are shared where they can be, so that passing it to a job does not copy them. */
export function createGrid(width: number, height: number, count: number): Grid {
  const Memory = crossOriginIsolated ? SharedArrayBuffer : ArrayBuffer;
  const words = (length: number) => new Uint32Array(new Memory(length * Uint32Array.BYTES_PER_ELEMENT));
  return { width, height, starts: words(width * height + 1), sorted: words(count) };
}

/** A counting sort by cell. */
export function fillGrid({ width, height, starts, sorted }: Grid, ids: Uint32Array, xy: Float32Array): void {
  const cellOf = (id: number) =>
    (Math.floor(xy[2 * id + 1]) % height) * width + (Math.floor(xy[2 * id]) % width);
  starts.fill(0);
  for (const id of ids) starts[cellOf(id)]++;
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  for (const id of ids) sorted[--starts[cellOf(id)]] = id;
}
