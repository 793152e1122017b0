import { getStore, setNames, trait, types, type World } from 'parvi';
import { f32, kernel, vec3 } from 'parvi/kernel';
import { AdditiveBlending, BufferAttribute, BufferGeometry, Points, PointsMaterial } from 'three';
import type { Show } from './show.js';

const THREADS = 96;
const TURN = 2 * Math.PI;

/** Where an entity is on a ribbon: once around from 0 to 2π, and across from -1 to 1. */
const Weave = trait({ along: types.f32(), across: types.f32() });
const Dot = trait({ position: types.vec3(), color: types.vec3() });

// A ribbon that winds three times around a ring as it goes around twice, twisting and rippling.
const flutter = kernel([Weave, Dot], { time: types.f32() }, ([{ along, across }, dot], { time }) => {
  const wave = (cycles: number, pace: number) => along.mul(cycles).add(time.mul(pace));
  const winding = wave(3, 0.3);
  const twist = wave(4, -0.5);
  const width = across.mul(wave(5, 0.7).sin().mul(0.35).add(0.85));
  const ripple = wave(17, 1.6).add(across.mul(3)).sin().mul(across).mul(0.13);

  const radius = winding.cos().mul(1.4).add(3.3).add(width.mul(twist.cos())).sub(ripple.mul(twist.sin()));
  const height = winding.sin().mul(1.7).add(width.mul(twist.sin())).add(ripple.mul(twist.cos()));
  dot.position = vec3(radius.mul(along.mul(2).cos()), height, radius.mul(along.mul(2).sin()));

  const tint = vec3(wave(2, 0.4).add(across.mul(1.1)))
    .add([0, 1.9, 3.1])
    .cos()
    .mul([0.5, 0.3, 0.45])
    .add([0.55, 0.42, 0.62]);
  const gleam = f32(1.2).add(wave(3, -2).sin().sub(1).mul(9).exp().mul(4));
  dot.color = tint.mul(tint).mul(gleam);
});

setNames({ Weave, Dot, flutter });

export function silk(world: World, count: number): Show {
  const ids = world.spawnMany(count, Weave, Dot);
  const weave = getStore(world, Weave);
  ids.forEach((id, i) => {
    weave.along[id] = (TURN * i) / count;
    weave.across[id] = (2 * ((i * 37) % THREADS)) / (THREADS - 1) - 1;
  });

  // The columns are the vertex buffers. Id 0 is the world's own entity.
  const geometry = new BufferGeometry();
  for (const [name, column] of Object.entries(getStore(world, Dot)))
    geometry.setAttribute(name, new BufferAttribute(column.subarray(3, 3 * (count + 1)), 3));
  const look = { blending: AdditiveBlending, transparent: true, depthWrite: false, vertexColors: true };
  const material = new PointsMaterial({ ...look, size: 0.08, opacity: 12_000 / count });

  let time = 0;
  return {
    caption: 'No particles: each dot is an entity, and one kernel places and colours them all.',
    object: Object.assign(new Points(geometry, material), { frustumCulled: false }),
    async step(dt) {
      await flutter.run(world, { time: (time += dt) });
      for (const attribute of Object.values(geometry.attributes)) attribute.needsUpdate = true;
    },
    alive: () => count,
    dispose: () => (geometry.dispose(), material.dispose()),
  };
}
