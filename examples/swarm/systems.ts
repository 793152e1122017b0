import { getStore, Not, query, trait, types, type World } from 'parvi';
import { flowX, flowY, flowZ } from './flow.js';

export const Position = trait({ x: types.f32(0), y: types.f32(0), z: types.f32(0) });
export const Speed = trait({ value: types.f32(0) });
/** A tag: it has no data, and only sorts entities into queries. */
export const Frozen = trait();

/** Moves the swarm through records, as one would with any trait. */
export function moveWithUpdateEach(world: World, dt: number): void {
  world.query(Position, Speed, Not(Frozen)).updateEach(([position, speed]) => {
    const { x, y, z } = position;
    const vx = flowX(x, y, z);
    const vy = flowY(x, y, z);
    const vz = flowZ(x, y, z);
    position.x += vx * dt;
    position.y += vy * dt;
    position.z += vz * dt;
    speed.value = Math.sqrt(vx * vx + vy * vy + vz * vz);
  });
}

/** The same move, straight on the columns. */
export function moveWithColumns(world: World, dt: number): void {
  const { x, y, z } = getStore(world, Position);
  const speed = getStore(world, Speed).value;
  for (const id of query(world, [Position, Speed, Not(Frozen)])) {
    const vx = flowX(x[id], y[id], z[id]);
    const vy = flowY(x[id], y[id], z[id]);
    const vz = flowZ(x[id], y[id], z[id]);
    x[id] += vx * dt;
    y[id] += vy * dt;
    z[id] += vz * dt;
    speed[id] = Math.sqrt(vx * vx + vy * vy + vz * vz);
  }
}
