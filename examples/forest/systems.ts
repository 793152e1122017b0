import {
  ChildOf,
  getRelationTargets,
  getStore,
  Hierarchy,
  query,
  removeComponent,
  removeEntity,
  type World,
} from 'parvi';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { Falling, Growing, Place, Pose, Sway } from './components.js';

const GROWING_SECONDS = 0.9;
const FALLING_SECONDS = 1.1;

const local = new Matrix4();
const [position, size] = [new Vector3(), new Vector3()];
const [angles, rotation, bend] = [new Euler(), new Quaternion(), new Quaternion()];
const ACROSS_THE_WIND = new Vector3(0, 0, -1);
const axis = new Vector3();

export function grow(world: World, elapsed: number): void {
  const { seconds } = getStore(world, Growing);
  for (const eid of query(world, [Growing])) {
    seconds[eid] += elapsed;
    if (seconds[eid] >= GROWING_SECONDS) removeComponent(world, eid, Growing);
  }
}

/** Only the root is tipped over, and only the root is removed. The rest of the tree follows it both times. */
export function fall(world: World, elapsed: number): void {
  const { seconds } = getStore(world, Falling);
  const { lean } = getStore(world, Place);
  for (const eid of query(world, [Falling])) {
    seconds[eid] += elapsed;
    lean[eid] = 1.5 * Math.min(1, 1.2 * (seconds[eid] / FALLING_SECONDS) ** 2.5);
    if (seconds[eid] >= FALLING_SECONDS) removeEntity(world, eid);
  }
}

/** Works out every part's pose. `Hierarchy` puts parents first, so a parent's is ready when its child needs it. */
export function blow(world: World, time: number, wind: number): void {
  const { x, y, z, turn, lean, scale } = getStore(world, Place);
  const { give } = getStore(world, Sway);
  const poses = getStore(world, Pose);
  const growth = growthByRoot(world);

  for (const eid of query(world, [Place, Sway, Pose, Hierarchy(ChildOf)])) {
    const pose = poses.get(eid)!;
    const parent = poses.get(getRelationTargets(world, eid, ChildOf)[0]);
    const root = (pose.root = parent?.root ?? eid);

    // Gusts roll across the island, and each part adds a flutter of its own.
    const gust =
      0.6 + Math.sin(time * 1.4 - x[root] * 0.35 + Math.sin(z[root] * 0.3)) + 0.3 * Math.sin(time * 4 + eid);
    axis.copy(ACROSS_THE_WIND);
    if (parent) axis.transformDirection(local.copy(parent.matrix).transpose());
    bend.setFromAxisAngle(axis, wind * give[eid] * gust);
    rotation.setFromEuler(angles.set(0, turn[eid], lean[eid])).premultiply(bend);

    size.setScalar(scale[eid] * (growth.get(eid) ?? 1));
    pose.matrix.compose(position.set(x[eid], y[eid], z[eid]), rotation, size);
    if (parent) pose.matrix.premultiply(parent.matrix);
  }
}

/** From a seedling to 1, with a little overshoot. */
function growthByRoot(world: World): Map<number, number> {
  const { seconds } = getStore(world, Growing);
  const growth = new Map<number, number>();
  for (const eid of query(world, [Growing])) {
    const left = 1 - seconds[eid] / GROWING_SECONDS;
    growth.set(eid, 1 - 2.5 * left ** 3 + 1.55 * left ** 2);
  }
  return growth;
}
