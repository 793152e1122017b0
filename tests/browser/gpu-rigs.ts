// Runs in the page: the same few operations on each API.
import type { GpuMirror, WebGlMirror } from 'parvi/gpu';

export type AnyMirror = GpuMirror<any>;

/** The pixels in the one row that a rig draws into. */
export const WIDTH = 64;

export interface Rig {
  gpu: GPUDevice | WebGL2RenderingContext;
  read(mirror: AnyMirror, bytes: number): Promise<Uint8Array>;
  /**
   * Draws points from a mirror each of x, a u8 and a mat4. A point lights pixel x, with the u8 as its red and
   * element 12 of the matrix as its green. Returns RGBA bytes.
   */
  draw(mirrors: AnyMirror[], how: 'vertex' | 'instance' | AnyMirror): Promise<Uint8Array>;
  /** What the API has objected to. */
  faults(): Promise<string[]>;
  lose(): Promise<void>;
  recover(): Promise<Rig>;
}

const WGSL = `
  struct Point { @builtin(position) position: vec4f, @location(0) colour: vec4f }
  @vertex fn vertex(@location(0) x: f32, @location(1) shade: u32, @location(5) last: vec4f) -> Point {
    return Point(vec4f((x + 0.5) / ${WIDTH / 2} - 1, 0, 0, 1), vec4f(f32(shade), last.x, 0, 255) / 255);
  }
  @fragment fn fragment(point: Point) -> @location(0) vec4f { return point.colour; }`;

export async function webgpu(): Promise<Rig> {
  const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
  device.pushErrorScope('validation');

  async function readBack(size: number, copy: (encoder: GPUCommandEncoder, to: GPUBuffer) => void) {
    const buffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = device.createCommandEncoder();
    copy(encoder, buffer);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    return new Uint8Array(buffer.getMappedRange());
  }

  return {
    gpu: device,
    async read({ buffer }, bytes) {
      const size = Math.ceil(bytes / 4) * 4;
      const words = await readBack(size, (encoder, to) => encoder.copyBufferToBuffer(buffer, 0, to, 0, size));
      return words.subarray(0, bytes);
    },
    draw(mirrors, how) {
      const module = device.createShaderModule({ code: WGSL });
      const buffers = mirrors.map((mirror, i) => mirror.vertexLayout(i, how === 'instance' ? how : 'vertex'));
      const pipeline = device.createRenderPipeline({
        layout: 'auto',
        vertex: { module, buffers },
        fragment: { module, targets: [{ format: 'rgba8unorm' }] },
        primitive: { topology: 'point-list' },
      });
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      const texture = device.createTexture({ size: [WIDTH, 1], format: 'rgba8unorm', usage });
      return readBack(WIDTH * 4, (encoder, buffer) => {
        const pass = encoder.beginRenderPass({
          colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
        });
        pass.setPipeline(pipeline);
        mirrors.forEach((mirror, slot) => pass.setVertexBuffer(slot, mirror.buffer));
        if (how === 'vertex') pass.draw(mirrors[0].count);
        else if (how === 'instance') pass.draw(1, mirrors[0].count);
        else {
          pass.setIndexBuffer(how.buffer, 'uint32');
          pass.drawIndexed(how.count);
        }
        pass.end();
        encoder.copyTextureToBuffer({ texture }, { buffer }, [WIDTH, 1]);
      });
    },
    faults: () => device.popErrorScope().then((error) => (error ? [error.message] : [])),
    async lose() {
      device.destroy();
      await device.lost;
    },
    recover: webgpu,
  };
}

const VERTEX_GLSL = `#version 300 es
  layout(location = 0) in float x;
  layout(location = 1) in uint shade;
  layout(location = 2) in mat4 matrix;
  out vec4 colour;
  void main() {
    gl_Position = vec4((x + 0.5) / ${WIDTH / 2}.0 - 1.0, 0, 0, 1);
    gl_PointSize = 1.0;
    colour = vec4(shade, matrix[3].x, 0, 255) / 255.0;
  }`;
const FRAGMENT_GLSL = `#version 300 es
  precision highp float;
  in vec4 colour;
  out vec4 pixel;
  void main() { pixel = colour; }`;

export async function webgl2(): Promise<Rig> {
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: 1 });
  const gl = canvas.getContext('webgl2', { antialias: false })!;
  const loser = gl.getExtension('WEBGL_lose_context')!;
  const after = (name: string, act: () => void) =>
    new Promise<void>((resolve) => {
      canvas.addEventListener(name, (event) => {
        event.preventDefault();
        setTimeout(resolve);
      });
      act();
    });

  const rig: Rig = {
    gpu: gl,
    async read({ buffer }, length) {
      const bytes = new Uint8Array(length);
      gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
      gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, bytes);
      return bytes;
    },
    async draw(mirrors, how) {
      const program = gl.createProgram();
      for (const text of [VERTEX_GLSL, FRAGMENT_GLSL]) {
        const shader = gl.createShader(text === VERTEX_GLSL ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)!;
        gl.shaderSource(shader, text);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.clear(gl.COLOR_BUFFER_BIT);
      (mirrors as WebGlMirror[]).forEach((mirror, i) =>
        mirror.bindAttributes(i, how === 'instance' ? how : 'vertex'),
      );
      if (how === 'vertex') gl.drawArrays(gl.POINTS, 0, mirrors[0].count);
      else if (how === 'instance') gl.drawArraysInstanced(gl.POINTS, 0, 1, mirrors[0].count);
      else {
        gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, how.buffer);
        gl.drawElements(gl.POINTS, how.count, gl.UNSIGNED_INT, 0);
      }
      const pixels = new Uint8Array(WIDTH * 4);
      gl.readPixels(0, 0, WIDTH, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return pixels;
    },
    faults: async () => [gl.getError()].filter((code) => code !== gl.NO_ERROR).map(String),
    lose: () => after('webglcontextlost', () => loser.loseContext()),
    recover: () => after('webglcontextrestored', () => loser.restoreContext()).then(() => rig),
  };
  return rig;
}
