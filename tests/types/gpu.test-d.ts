import { createQuery, createWorld, getStore, Not, trait, types } from 'parvi';
import { createGpuMirror } from 'parvi/gpu';
import { ParticleSystem } from 'parvi/particles';
import { expectTypeOf, test } from 'vitest';

declare const device: GPUDevice;
declare const gl: WebGL2RenderingContext;
declare const either: GPUDevice | WebGL2RenderingContext;
declare const webgl1: WebGLRenderingContext;
const world = createWorld();
const Body = trait({ x: types.f32(), id: types.u64() });
const store = getStore(world, Body);

test("a mirror has its API's own buffer type", () => {
  expectTypeOf(createGpuMirror(device, store.x).buffer).toEqualTypeOf<GPUBuffer>();
  expectTypeOf(createGpuMirror(gl, store.id).buffer).toEqualTypeOf<WebGLBuffer>();
  expectTypeOf(createGpuMirror(either, store.x).buffer).toEqualTypeOf<GPUBuffer | WebGLBuffer>();
});

test('a layout goes into a pipeline as it is, and only WebGL binds attributes', () => {
  expectTypeOf(createGpuMirror(device, store.x).vertexLayout()).toExtend<GPUVertexBufferLayout>();
  createGpuMirror(gl, store.x).bindAttributes(1, 'instance');
  expectTypeOf(createGpuMirror(device, store.x)).not.toHaveProperty('bindAttributes');
});

test('sources are columns, particle systems and worlds', () => {
  using _ids = createGpuMirror(device, world, { query: [Body, Not(trait())] });
  createGpuMirror(gl, store.x, { query: createQuery(Body), pad: true });
  createGpuMirror(gl, new ParticleSystem({ layout: 'soa' }), { field: 'size' });
  // @ts-expect-error A store of plain values has no columns.
  createGpuMirror(device, getStore(world, trait({ x: 0 })).x);
  // @ts-expect-error A particle has no such field.
  createGpuMirror(device, new ParticleSystem(), { field: 'mass' });
  // @ts-expect-error WebGL 1 cannot be used.
  createGpuMirror(webgl1, store.x);
});
