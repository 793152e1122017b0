import { Curve, Vector3 } from 'three';

/** The places at which the knot is sampled. */
export const STATIONS = 1024;
/** A station is a point, a tangent, a normal and a binormal. */
export const STATION_FLOATS = 12;
/** How often the normal winds around the knot in a lap. A whole number, so that its ends meet. */
const TWISTS = 5;

class Trefoil extends Curve<Vector3> {
  // Curve's own constructor is protected.
  constructor() {
    super();
    this.arcLengthDivisions = STATIONS;
  }

  override getPoint(along: number, point = new Vector3()): Vector3 {
    const angle = 2 * Math.PI * along;
    return point.set(
      Math.sin(angle) + 2 * Math.sin(2 * angle),
      Math.cos(angle) - 2 * Math.cos(2 * angle),
      -1.2 * Math.sin(3 * angle),
    );
  }
}

/** Evenly spaced stations around a trefoil knot. The last repeats the first. */
export function sampleKnot(): Float32Array {
  const curve = new Trefoil();
  const { tangents, normals, binormals } = curve.computeFrenetFrames(STATIONS, true);
  const stations = curve.getSpacedPoints(STATIONS).flatMap((point, i) => {
    const twisted = (axis: Vector3) =>
      axis.applyAxisAngle(tangents[i], (2 * Math.PI * TWISTS * i) / STATIONS);
    return [...point, ...tangents[i], ...twisted(normals[i]), ...twisted(binormals[i])];
  });
  return Float32Array.from(stations);
}
