import { Worker as NodeWorker } from 'node:worker_threads';
import { createWorld, query, relation, trait, types } from 'parvi';
import {
  attach,
  createWorkerPool,
  serve,
  share,
  unshare,
  type Job,
  type Shared,
  type SharedStores,
} from 'parvi/worker';
import { expectTypeOf } from 'vitest';

const Position = trait({ x: types.f32(), y: types.f32() });
const Precise = trait({ x: types.f64(), y: types.f64() });
const Body = trait({ velocity: types.vec3(), isAsleep: types.bool(), key: types.u64() });
const traits = { Position, Body };
const world = createWorld();
const ids = query(world, [Position]);

// A message carries the types of its stores.
const shared = share(world, traits);
expectTypeOf(shared).toEqualTypeOf<Shared<typeof traits>>();
expectTypeOf(attach(shared).Position.x).toExtend<Float32Array>();
expectTypeOf(attach(shared).Body.isAsleep).toExtend<Uint8Array>();
expectTypeOf(attach(shared).Body.key[0]).toEqualTypeOf<bigint>();
self.onmessage = ({ data }) => {
  expectTypeOf(attach<typeof traits>(data)).toEqualTypeOf<SharedStores<typeof traits>>();
};
unshare(shared);
// @ts-expect-error It was not shared.
attach(shared).Precise;
// @ts-expect-error A worker cannot replace a column.
attach(shared).Position.x = new Float32Array();
// @ts-expect-error Its store is in JavaScript.
share(world, { Plain: trait({ x: 0 }) });
// @ts-expect-error A tag has no store.
share(world, { Tag: trait() });
// @ts-expect-error Its store is in JavaScript.
share(world, { Thing: trait(() => ({ x: 0 })) });
// @ts-expect-error A relation is not a trait.
share(world, { Likes: relation() });
// @ts-expect-error Only a message can be unshared.
unshare(traits);

// An interface can name the traits.
interface Named {
  Position: typeof Position;
}

const count: Job<unknown, void, number> = (_, slice) => slice.length;
const jobs = serve({
  move(stores: SharedStores<Named>, slice, params: { dt: number }) {
    expectTypeOf(slice).toEqualTypeOf<Uint32Array>();
    stores.Position.x[slice[0]] += params.dt;
  },
  sum: async ({ Position }: { Position: { x: Float32Array } }, slice) => Position.x[slice[0]],
  name: (_stores, _slice, prefix?: string) => prefix ?? '',
  count,
});

const pool = createWorkerPool<typeof jobs>(() => new Worker('jobs.js'), { size: 2 });
createWorkerPool(() => new NodeWorker('./jobs.js'));
// @ts-expect-error It must make a worker.
createWorkerPool(() => 'jobs.js');

expectTypeOf(pool.run('move', world, traits, ids, { dt: 1 })).toEqualTypeOf<Promise<void[]>>();
expectTypeOf(pool.run('sum', world, { Position }, world.query(Position))).toEqualTypeOf<Promise<number[]>>();
expectTypeOf(pool.run('name', world, {}, ids)).toEqualTypeOf<Promise<string[]>>();
expectTypeOf(pool.run('count', world, {}, [1, 2])).toEqualTypeOf<Promise<number[]>>();
// @ts-expect-error There is no such job.
void pool.run('jump', world, traits, ids);
// @ts-expect-error The params are missing.
void pool.run('move', world, traits, ids);
// @ts-expect-error The params are wrong.
void pool.run('move', world, traits, ids, { dt: '1' });
// @ts-expect-error The optional params are wrong.
void pool.run('name', world, {}, ids, 1);
// @ts-expect-error The job needs Position.
void pool.run('move', world, { Body }, ids, { dt: 1 });
// @ts-expect-error The job needs columns of f32.
void pool.run('move', world, { Position: Precise }, ids, { dt: 1 });
// @ts-expect-error Terms are not ids.
void pool.run('sum', world, traits, [Position]);

// Without the jobs' type, any name and params pass.
const untyped = createWorkerPool(() => new Worker('jobs.js'));
expectTypeOf(untyped.run('any', world, traits, ids, 1)).toEqualTypeOf<Promise<unknown[]>>();
expectTypeOf(untyped.run('any', world, traits, ids)).toEqualTypeOf<Promise<unknown[]>>();
