// The Aizawa attractor: a flow that winds round a sphere and returns through its axis. Here y is up.

export const flowX = (x: number, y: number, z: number): number => (y - 0.7) * x - 3.5 * z;

export const flowZ = (x: number, y: number, z: number): number => 3.5 * x + (y - 0.7) * z;

export const flowY = (x: number, y: number, z: number): number =>
  0.6 + 0.95 * y - (y * y * y) / 3 - (x * x + z * z) * (1 + 0.25 * y) + 0.1 * y * x * x * x;

/** Seconds of the flow in one second on the screen. */
export const PACE = 0.36;

/** Points along one long path through the flow, so that a new swarm starts in its settled shape. */
export function* settledPoints(count: number): Generator<{ x: number; y: number; z: number }> {
  const dt = PACE / 60;
  const stepsBetween = Math.ceil(1_000_000 / count);
  let [x, y, z] = [0.1, 0, 0];
  for (let point = 0; point < count; point++) {
    for (let step = 0; step < stepsBetween; step++) {
      [x, y, z] = [x + flowX(x, y, z) * dt, y + flowY(x, y, z) * dt, z + flowZ(x, y, z) * dt];
    }
    yield { x, y, z };
  }
}
