// Runs in the page. Each scenario returns what it saw, and gpu.test.ts says what that should be.
import { createWorld, getStore, Not, query, trait, types } from 'parvi';
import { createGpuMirror } from 'parvi/gpu';
import { ParticleSystem } from 'parvi/particles';
import { webgl2, webgpu, WIDTH, type AnyMirror, type Rig } from './gpu-rigs.js';

const Hidden = trait();
const Point = trait({ x: types.f32(), shade: types.u8(), matrix: types.mat4() }, { capacity: 4 });

const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** Uploads and reads back. Returns the count if the GPU holds `expected`, and otherwise says where it differs. */
async function compare(rig: Rig, mirror: AnyMirror, expected: ArrayLike<number>): Promise<number | string> {
  mirror.upload();
  const at = (await rig.read(mirror, expected.length)).findIndex((byte, i) => byte !== expected[i]);
  return at < 0 ? mirror.count : `byte ${at} differs`;
}

function messageOf(act: () => unknown): string | undefined {
  try {
    act();
  } catch (error) {
    return (error as Error).message;
  }
}

const scenarios = {
  /** For each stage, the distinct outcomes over every type of column: whole, packed and padded, and for the ids. */
  async columns(rig: Rig) {
    const { u8, i16, f32, f64, vec3, vec4, mat4, bool } = types;
    const schema = { a: u8(), b: i16(), c: f32(), d: f64(), e: vec3(), f: vec4(), g: mat4(), h: bool() };
    const All = trait(schema, { capacity: 7 });
    const world = createWorld();
    const store = getStore(world, All);
    const terms = [All, Not(Hidden)];
    const ids = createGpuMirror(rig.gpu, world, { query: terms });
    const columns = (Object.keys(schema) as (keyof typeof schema)[]).map((name) => ({
      name,
      rowBytes: store[name].byteLength / 7,
      whole: createGpuMirror(rig.gpu, store[name]),
      packed: createGpuMirror(rig.gpu, store[name], { query: terms }),
      padded: createGpuMirror(rig.gpu, store[name], { query: terms, pad: true }),
    }));

    let seed = 1;
    const stages = [];
    // The last stage grows the engine's memory too, and packs its matrices in more than one batch.
    for (const added of [0, 4, 30_002]) {
      if (added > 1000) new ParticleSystem({ capacity: 2_000_000 }).dispose();
      const spawned = world.spawnMany(added, All);
      const used = added === 0 ? 0 : spawned[added - 1] + 1;
      world.addMany(
        spawned.filter((id) => id % 3 === 2),
        Hidden,
      );
      const matches = query(world, terms);
      const [whole, packed] = [new Set(), new Set([await compare(rig, ids, bytesOf(matches))])];
      for (const { name, rowBytes, ...mirrors } of columns) {
        const bytes = bytesOf(store[name]);
        for (let i = 0; i < bytes.length; i++)
          bytes[i] = (seed = Math.imul(seed, 1664525) + 1013904223) >>> 24;
        const gathered = (stride: number) => {
          const rows = new Uint8Array(matches.length * stride);
          matches.forEach((id, i) =>
            rows.set(bytes.subarray(id * rowBytes, (id + 1) * rowBytes), i * stride),
          );
          return rows;
        };
        whole.add(await compare(rig, mirrors.whole, bytes.subarray(0, used * rowBytes)));
        packed.add(await compare(rig, mirrors.packed, gathered(rowBytes)));
        packed.add(await compare(rig, mirrors.padded, gathered(Math.max(rowBytes, 4))));
      }
      stages.push({ whole: [...whole], packed: [...packed] });
    }
    world.destroy();
    return stages;
  },

  async particles(rig: Rig) {
    const counts = [];
    for (const layout of ['aos', 'soa'] as const) {
      const system = new ParticleSystem({ capacity: 5000, layout });
      const mirror = createGpuMirror(rig.gpu, system);
      system.emit(3000, { position: [1, 2, 3], velocity: [0, 5, 0], lifetime: 0.1 });
      system.emit(1001, { position: [4, 5, 6], velocity: [0, 5, 0], lifetime: 2 });
      counts.push(await compare(rig, mirror, system.vertexBytes.slice()));
      await system.update(0.5);
      counts.push(await compare(rig, mirror, system.vertexBytes.slice()));
      if (layout === 'soa') {
        const velocities = createGpuMirror(rig.gpu, system, { field: 'velocity' });
        counts.push(await compare(rig, velocities, bytesOf(system.fields.velocity)));
      }
      system.dispose();
    }
    return counts;
  },

  /** The x, red and green of each lit pixel, for three ways to draw a query with holes. */
  async drawing(rig: Rig) {
    const world = createWorld();
    const store = getStore(world, Point);
    const visible = [Point, Not(Hidden)];
    const pad = 'queue' in rig.gpu;
    const mirrorsOf = (options: object) =>
      [store.x, store.shade, store.matrix].map((column) =>
        createGpuMirror(rig.gpu, column, { ...options, pad }),
      );
    const [whole, packed] = [mirrorsOf({}), mirrorsOf({ query: visible })];
    const ids = createGpuMirror(rig.gpu, world, { query: visible });

    const entities = [1, 2, 3, 4, 5, 6].map((n) => world.spawn(Point({ x: 10 * n, shade: 100 + n })));
    for (const entity of entities) store.matrix[entity.id() * 16 + 12] = 200 + entity.id();
    entities[1].destroy();
    entities[2].add(Hidden);
    entities[4].remove(Point);
    for (const mirror of [...whole, ...packed, ids]) mirror.upload();

    const lit = (pixels: Uint8Array) =>
      Array.from({ length: WIDTH }, (_, x) =>
        pixels[4 * x + 3] ? [[x, pixels[4 * x], pixels[4 * x + 1]]] : [],
      ).flat();
    return {
      indexed: lit(await rig.draw(whole, ids)),
      packed: lit(await rig.draw(packed, 'vertex')),
      instanced: lit(await rig.draw(packed, 'instance')),
    };
  },

  /** Recovers by itself, so it checks the faults of the rig that it ends on. */
  async loss(lost: Rig) {
    const world = createWorld();
    world.spawnMany(2, Point({ x: 5 }));
    const { x } = getStore(world, Point);
    const mirror = createGpuMirror(lost.gpu, x);
    await lost.lose();
    const errors = [messageOf(() => mirror.upload()), messageOf(() => createGpuMirror(lost.gpu, x))];
    const rig = await lost.recover();
    errors.push(messageOf(() => mirror.upload()));
    mirror.dispose();
    const count = await compare(rig, createGpuMirror(rig.gpu, x), bytesOf(Float32Array.of(0, 5, 5)));
    lost.faults = rig.faults;
    return { errors, count };
  },

  /** One particle more than the device's own limit. */
  async limit(rig: Rig) {
    const most = (rig.gpu as GPUDevice).limits.maxBufferSize / 32;
    const system = new ParticleSystem({ capacity: most + 1 });
    system.emit(most + 1, { position: [0, 0, 0], velocity: [0, 0, 0], lifetime: 1 });
    const error = messageOf(() => createGpuMirror(rig.gpu, system));
    system.dispose();
    return error;
  },

  async bindings({ gpu }: Rig) {
    const gl = gpu as WebGL2RenderingContext;
    gl.bindVertexArray(gl.createVertexArray());
    const targets = [
      'ARRAY_BUFFER',
      'ELEMENT_ARRAY_BUFFER',
      'COPY_READ_BUFFER',
      'COPY_WRITE_BUFFER',
    ] as const;
    for (const target of targets) gl.bindBuffer(gl[target], gl.createBuffer());
    const names = [...targets, 'VERTEX_ARRAY'] as const;
    const bound = () => names.map((name) => gl.getParameter(gl[`${name}_BINDING`]));
    const before = bound();

    const world = createWorld();
    const ids = createGpuMirror(gl, world, { query: [Point] });
    const x = createGpuMirror(gl, getStore(world, Point).x);
    x.bindAttributes(3);
    world.spawnMany(100, Point);
    for (const mirror of [ids, x]) mirror.upload();
    const { buffer } = x;
    const outlastsGrowth = gl.getVertexAttrib(3, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING) === buffer;
    const idsAsAttribute = messageOf(() => ids.bindAttributes());
    for (const mirror of [ids, x]) mirror.dispose();
    const changed = names.filter((_, i) => before[i] === null || bound()[i] !== before[i]);
    return { changed, outlastsGrowth, idsAsAttribute, isFreed: !gl.isBuffer(buffer) };
  },
};

export type Scenario = keyof typeof scenarios;

export async function play(name: Scenario, backend: 'webgpu' | 'webgl2') {
  const rig = await { webgpu, webgl2 }[backend]();
  return { seen: await scenarios[name](rig), faults: await rig.faults() };
}
