import glowShader from './glow.wgsl?raw';
import {
  BLUR_PASSES,
  FRAME_FLOATS,
  levelSizes,
  spacedIndices,
  withRoom,
  type PointShader,
  type Renderer,
  type Stream,
} from './renderer.js';

const HDR = 'rgba16float';
const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };
const ADDITIVE: GPUColorTargetState = { format: HDR, blend: { color: ADD, alpha: ADD } };

const POINT_PRELUDE = /* wgsl */ `
struct Frame { camera: mat4x4f, time: f32, lead: f32, energy: f32 }
struct Point { @builtin(position) position: vec4f, @location(0) light: vec3f }
@group(0) @binding(0) var<uniform> frame: Frame;
@fragment fn shine(@location(0) light: vec3f) -> @location(0) vec4f { return vec4f(light, 0); }
`;

/** Gives undefined where the browser has no WebGPU, and then leaves the canvas free for WebGL2. */
export async function createWebGpuRenderer(
  canvas: HTMLCanvasElement,
  shader: PointShader,
): Promise<Renderer | undefined> {
  const adapter = await (navigator.gpu as GPU | undefined)?.requestAdapter({
    powerPreference: 'high-performance',
  });
  const device = await adapter?.requestDevice().catch(() => undefined);
  if (!adapter || !device) return undefined;
  const { queue } = device;
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });

  const createBuffer = (size: number, usage: number) =>
    device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
  const uniforms = createBuffer(FRAME_FLOATS * 4, GPUBufferUsage.UNIFORM);
  const pointModule = device.createShaderModule({ code: POINT_PRELUDE + shader.wgsl });
  const glow = createGlow(device, canvas, format);
  const vertexBuffers: GPUBuffer[] = [];
  let points: { layout: string; pipeline: GPURenderPipeline; bindings: GPUBindGroup };
  let indices: { every: number; buffer: GPUBuffer } | undefined;
  let backlog = 0;
  let loss: string | undefined;
  void device.lost.then(({ message }) => (loss = message));

  const useLayoutOf = (streams: readonly Stream[]) => {
    let shaderLocation = 0;
    const buffers = streams.map(({ stride, attributes }): GPUVertexBufferLayout => ({
      arrayStride: stride,
      attributes: attributes.map(({ offset, floats }) => ({
        shaderLocation: shaderLocation++,
        offset,
        format: floats === 3 ? 'float32x3' : 'float32',
      })),
    }));
    const layout = JSON.stringify(buffers);
    if (points?.layout === layout) return;
    const pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module: pointModule, buffers },
      fragment: { module: pointModule, targets: [ADDITIVE] },
      primitive: { topology: 'point-list' },
    });
    points = { layout, pipeline, bindings: bind(device, pipeline, [{ buffer: uniforms }]) };
  };

  const indexBuffer = (count: number, every: number) => {
    if (indices?.every !== every || indices.buffer.size < count * 4) {
      indices?.buffer.destroy();
      const values = spacedIndices(count, every);
      indices = { every, buffer: createBuffer(values.byteLength, GPUBufferUsage.INDEX) };
      queue.writeBuffer(indices.buffer, 0, values);
    }
    return indices.buffer;
  };

  return {
    name: 'webgpu',
    isSoftware: adapter.info.isFallbackAdapter || adapter.info.architecture === 'swiftshader',

    backlog() {
      if (loss !== undefined) throw new Error(`The GPU was lost. Reload the page, or choose WebGL2. ${loss}`);
      return backlog;
    },

    upload(streams) {
      useLayoutOf(streams);
      streams.forEach(({ view }, slot) => {
        if (!(vertexBuffers[slot]?.size >= view.byteLength)) {
          vertexBuffers[slot]?.destroy();
          vertexBuffers[slot] = createBuffer(withRoom(view.byteLength), GPUBufferUsage.VERTEX);
        }
        queue.writeBuffer(vertexBuffers[slot], 0, view);
      });
    },

    draw(count, every, frame) {
      queue.writeBuffer(uniforms, 0, frame);
      const encoder = device.createCommandEncoder();
      const pass = beginPass(encoder, glow.image(), 'clear');
      pass.setPipeline(points.pipeline);
      pass.setBindGroup(0, points.bindings);
      vertexBuffers.forEach((buffer, slot) => pass.setVertexBuffer(slot, buffer));
      if (every === 1) {
        pass.draw(count);
      } else {
        pass.setIndexBuffer(indexBuffer(count, every), 'uint32');
        pass.drawIndexed(count);
      }
      pass.end();
      glow.show(encoder, context.getCurrentTexture().createView());
      queue.submit([encoder.finish()]);
      backlog++;
      const finished = () => backlog--;
      queue.onSubmittedWorkDone().then(finished, finished);
    },
  };
}

interface Glow {
  /** The image for the points, at the canvas's present size. */
  image(): GPUTextureView;
  show(encoder: GPUCommandEncoder, screen: GPUTextureView): void;
}

function createGlow(device: GPUDevice, canvas: HTMLCanvasElement, format: GPUTextureFormat): Glow {
  const module = device.createShaderModule({ code: glowShader });
  const sampler = device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
  const createPipeline = (entryPoint: string, target: GPUColorTargetState) =>
    device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, entryPoint, targets: [target] },
    });
  const blur = createPipeline('blur', ADDITIVE);
  const show = createPipeline('show', { format });
  let textures: GPUTexture[] = [];
  let levels: GPUTextureView[] = [];

  return {
    image() {
      if (textures[0]?.width !== canvas.width || textures[0].height !== canvas.height) {
        for (const texture of textures) texture.destroy();
        const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
        textures = levelSizes(canvas).map((size) => device.createTexture({ size, format: HDR, usage }));
        levels = textures.map((texture) => texture.createView());
      }
      return levels[0];
    },

    show(encoder, screen) {
      const cover = (
        pipeline: GPURenderPipeline,
        sources: GPUTextureView[],
        target: GPUTextureView,
        loadOp: GPULoadOp,
      ) => {
        const pass = beginPass(encoder, target, loadOp);
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bind(device, pipeline, [sampler, ...sources]));
        pass.draw(3);
        pass.end();
      };
      for (const [from, to] of BLUR_PASSES)
        cover(blur, [levels[from]], levels[to], to > from ? 'clear' : 'load');
      cover(show, [levels[0], levels[1]], screen, 'clear');
    },
  };
}

function beginPass(
  encoder: GPUCommandEncoder,
  view: GPUTextureView,
  loadOp: GPULoadOp,
): GPURenderPassEncoder {
  return encoder.beginRenderPass({ colorAttachments: [{ view, loadOp, storeOp: 'store' }] });
}

function bind(device: GPUDevice, pipeline: GPURenderPipeline, resources: GPUBindingResource[]): GPUBindGroup {
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
}
