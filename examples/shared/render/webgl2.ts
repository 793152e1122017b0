import * as glowShaders from './glow-shaders.js';
import {
  BLUR_PASSES,
  FRAME_FLOATS,
  levelSizes,
  spacedIndices,
  withRoom,
  type PointShader,
  type Renderer,
} from './renderer.js';

type Gl = WebGL2RenderingContext;

const POINT_PRELUDE = /* glsl */ `
layout(std140) uniform Frame { mat4 camera; float time, lead, energy; } frame;
out vec3 light;
`;
const SHINE = /* glsl */ `in vec3 light; out vec4 colour; void main() { colour = vec4(light, 0); }`;

/** Gives undefined where the browser has no WebGL2. */
export function createWebGl2Renderer(canvas: HTMLCanvasElement, shader: PointShader): Renderer | undefined {
  const gl = canvas.getContext('webgl2', {
    alpha: false,
    antialias: false,
    depth: false,
    powerPreference: 'high-performance',
  });
  if (!gl) return undefined;

  const points = link(gl, POINT_PRELUDE + shader.glsl, SHINE);
  const glow = createGlow(gl, canvas);
  const vertexArray = gl.createVertexArray();
  const vertexBuffers: { buffer: WebGLBuffer; size: number }[] = [];
  const indices = { buffer: gl.createBuffer(), every: 0, length: 0 };
  const fences: WebGLSync[] = [];
  const driver = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.UNIFORM_BUFFER, FRAME_FLOATS * 4, gl.DYNAMIC_DRAW);
  gl.blendFunc(gl.ONE, gl.ONE);

  return {
    name: 'webgl2',
    isSoftware: /swiftshader|llvmpipe|software|basic render/i.test(String(gl.getParameter(driver))),

    backlog() {
      if (gl.isContextLost()) throw new Error('The GPU was lost. Reload the page.');
      while (fences.length > 0 && gl.getSyncParameter(fences[0], gl.SYNC_STATUS) === gl.SIGNALED) {
        gl.deleteSync(fences.shift()!);
      }
      return fences.length;
    },

    upload(streams) {
      gl.bindVertexArray(vertexArray);
      let location = 0;
      streams.forEach(({ view, stride, attributes }, slot) => {
        const target = (vertexBuffers[slot] ??= { buffer: gl.createBuffer(), size: 0 });
        gl.bindBuffer(gl.ARRAY_BUFFER, target.buffer);
        if (target.size < view.byteLength) {
          target.size = withRoom(view.byteLength);
          gl.bufferData(gl.ARRAY_BUFFER, target.size, gl.DYNAMIC_DRAW);
        }
        gl.bufferSubData(gl.ARRAY_BUFFER, 0, view);
        for (const { offset, floats } of attributes) {
          gl.enableVertexAttribArray(location);
          gl.vertexAttribPointer(location++, floats, gl.FLOAT, false, stride, offset);
        }
      });
    },

    draw(count, every, frame) {
      gl.bufferSubData(gl.UNIFORM_BUFFER, 0, frame);
      glow.beginImage();
      gl.useProgram(points);
      gl.bindVertexArray(vertexArray);
      if (every === 1) {
        gl.drawArrays(gl.POINTS, 0, count);
      } else {
        if (indices.every !== every || indices.length < count) {
          const values = spacedIndices(count, every);
          gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices.buffer);
          gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, values, gl.STATIC_DRAW);
          Object.assign(indices, { every, length: values.length });
        }
        gl.drawElements(gl.POINTS, count, gl.UNSIGNED_INT, 0);
      }
      gl.bindVertexArray(null);
      glow.show();
      fences.push(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!);
      gl.flush();
    },
  };
}

interface Level {
  size: [number, number];
  texture: WebGLTexture;
  framebuffer: WebGLFramebuffer;
}

interface Glow {
  /** Directs drawing to the cleared image for the points, at the canvas's present size. */
  beginImage(): void;
  show(): void;
}

function createGlow(gl: Gl, canvas: HTMLCanvasElement): Glow {
  const hasFloats =
    gl.getExtension('EXT_color_buffer_float') ?? gl.getExtension('EXT_color_buffer_half_float');
  const blur = link(gl, glowShaders.cover, glowShaders.blur);
  const show = link(gl, glowShaders.cover, glowShaders.show);
  gl.useProgram(show);
  gl.uniform1i(gl.getUniformLocation(show, 'glow'), 1);
  let levels: Level[] = [];

  const createLevel = (size: [number, number]): Level => {
    const level = { size, texture: gl.createTexture(), framebuffer: gl.createFramebuffer() };
    gl.bindTexture(gl.TEXTURE_2D, level.texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, hasFloats ? gl.RGBA16F : gl.RGBA8, ...size);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, level.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, level.texture, 0);
    return level;
  };

  const drawTo = (framebuffer: WebGLFramebuffer | null, size: [number, number], clears: boolean) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, ...size);
    if (clears) gl.clear(gl.COLOR_BUFFER_BIT);
  };

  const cover = (program: WebGLProgram, sources: Level[]) => {
    gl.useProgram(program);
    sources.forEach(({ texture }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
    });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };

  return {
    beginImage() {
      if (levels[0]?.size[0] !== canvas.width || levels[0].size[1] !== canvas.height) {
        for (const { texture, framebuffer } of levels) {
          gl.deleteFramebuffer(framebuffer);
          gl.deleteTexture(texture);
        }
        levels = levelSizes(canvas).map(createLevel);
      }
      gl.enable(gl.BLEND);
      drawTo(levels[0].framebuffer, levels[0].size, true);
    },

    show() {
      for (const [from, to] of BLUR_PASSES) {
        drawTo(levels[to].framebuffer, levels[to].size, to > from);
        cover(blur, [levels[from]]);
      }
      gl.disable(gl.BLEND);
      drawTo(null, levels[0].size, false);
      cover(show, [levels[0], levels[1]]);
    },
  };
}

function link(gl: Gl, vertexSource: string, fragmentSource: string): WebGLProgram {
  const program = gl.createProgram();
  const logs = [vertexSource, fragmentSource].map((source, stage) => {
    const shader = gl.createShader(stage === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)!;
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\nprecision highp sampler2D;\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return gl.getShaderInfoLog(shader);
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error(`A shader did not compile: ${[...logs, gl.getProgramInfoLog(program)].join(' ')}`);
}
