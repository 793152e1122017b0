// The main job as a user writes it. The package tests compile it in an app of its own and run it.
import { createWorld, getStore, query, runtimeInfo, trait, types } from 'parvi';
import { Particle, ParticleSystem } from 'parvi/particles';

const COUNT = 200_000;

async function fountain(threads: number): Promise<ParticleSystem> {
  const system = new ParticleSystem({ capacity: COUNT, gravity: [0, -8, 0] });
  system.emit(COUNT / 2, { position: [0, 0, 0], velocity: [0, 5, 0], lifetime: 0.25 });
  system.emit(COUNT / 2, { position: [0, 0, 0], velocity: [0, 5, 0], lifetime: 2 });
  for (let step = 0; step < 128; step++) await system.update(1 / 128, threads);
  return system;
}

const Position = trait({ x: types.f32(0), y: types.f32(0) });
const Velocity = trait({ x: types.f32(1), y: types.f32(2) });
const world = createWorld();
// More than the first capacity, so that the columns grow.
for (let x = 0; x < 3000; x++) world.spawn(Position({ x }), Velocity);
world.query(Position, Velocity).updateEach(([position, velocity]) => {
  position.x += velocity.x;
  position.y += velocity.y;
});
const store: { x: Float32Array; y: Float32Array } = getStore(world, Position);
for (const id of query(world, [Position])) store.y[id] *= 10;

const bytesBefore = runtimeInfo().heapBytes;
const threaded = await fountain(2);
const single = await fountain(1);
const [bytes, expected] = [threaded.vertexBytes, single.vertexBytes];
const floats = new Float32Array(bytes.buffer, bytes.byteOffset, Particle.byteLength / 4);

export default {
  lastEntity: world.query(Position).at(-1)?.get(Position),
  alive: threaded.alive,
  lifetime: floats[Particle.offsets.lifetime / 4],
  // One second of gravity, give or take the jitter.
  speed: Math.round(floats[Particle.offsets.velocity / 4 + 1]),
  threadsAgree: bytes.every((byte, i) => byte === expected[i]),
  oneEngine: runtimeInfo().heapBytes - bytesBefore >= COUNT * Particle.byteLength,
};
