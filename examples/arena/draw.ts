import { getStore, type World } from 'parvi';
import { createGpuMirror } from 'parvi/gpu';
import type { ParticleSystem } from 'parvi/particles';
import { BODIES, FLOOR, FRAGMENT_HEAD, SPARKS, VERTEX_HEAD } from './shaders.js';
import { Body, Look } from './traits.js';

/** The side of a square as large as what the camera sees, in metres. */
const VIEW_SIZE = 38;

function link(gl: WebGL2RenderingContext, { vertex, fragment }: typeof FLOOR) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_HEAD + vertex],
    [gl.FRAGMENT_SHADER, FRAGMENT_HEAD + fragment],
  ] as const) {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program)!);
  return program;
}

/** Gives a function that draws a frame around a point. Make another when a lost context is restored. */
export function createRenderer(canvas: HTMLCanvasElement, world: World, sparks: ParticleSystem) {
  const gl = canvas.getContext('webgl2', { alpha: false, antialias: false, depth: false });
  if (!gl) throw new Error('This game needs WebGL2. Turn on hardware acceleration, or try another browser.');
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);

  const [body, look] = [getStore(world, Body), getStore(world, Look)];
  const columns = [body.at, body.velocity, body.radius, look.color, look.sides];
  const passes = [
    { shaders: FLOOR, mirrors: [] },
    {
      shaders: SPARKS,
      mirrors: [createGpuMirror(gl, sparks), createGpuMirror(gl, sparks, { extra: 'color' })],
    },
    {
      shaders: BODIES,
      mirrors: columns.map((column) => createGpuMirror(gl, column, { query: [Body, Look] })),
    },
  ].map(({ shaders, mirrors }) => {
    const vertexArray = gl.createVertexArray();
    gl.bindVertexArray(vertexArray);
    let location = 0;
    for (const mirror of mirrors) {
      mirror.bindAttributes(location, 'instance');
      location += mirror.vertexLayout().attributes.length;
    }
    const program = link(gl, shaders);
    return { program, view: gl.getUniformLocation(program, 'view'), vertexArray, mirrors };
  });

  return (x: number, y: number) => {
    if (gl.isContextLost()) return;
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * density),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = (2 * Math.sqrt(width * height)) / VIEW_SIZE;
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    for (const { program, view, vertexArray, mirrors } of passes) {
      for (const mirror of mirrors) mirror.upload();
      gl.useProgram(program);
      gl.uniform4f(view, x, y, scale / width, scale / height);
      gl.bindVertexArray(vertexArray);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, mirrors[0]?.count ?? 1);
    }
  };
}
