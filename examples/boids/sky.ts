import { CRUISING_SPEED, type Stores } from './flock.js';
import type { Grid } from './grid.js';

const vertexShader = /* glsl */ `#version 300 es
  layout(location = 0) in vec2 position;
  layout(location = 1) in vec2 velocity;
  layout(location = 2) in float species;
  uniform vec2 middle, scale;
  uniform float size;
  flat out vec2 heading;
  flat out vec3 tint;
  const vec3 PLUMAGE[6] = vec3[](
    vec3(1, 0.45, 0.12), vec3(1, 0.85, 0.35),
    vec3(0.15, 0.5, 1), vec3(0.25, 0.95, 0.9),
    vec3(0.62, 0.3, 1), vec3(1, 0.35, 0.65));
  void main() {
    heading = normalize(velocity);
    tint = mix(PLUMAGE[2 * int(species)], PLUMAGE[2 * int(species) + 1], 0.5 + 0.5 * heading.y);
    // A boid that flees turns white.
    tint = mix(tint, vec3(1), smoothstep(1.2, 1.7, length(velocity) / float(${CRUISING_SPEED})));
    gl_Position = vec4((position - middle) * scale, 0, 1);
    gl_PointSize = size;
  }`;

const fragmentShader = /* glsl */ `#version 300 es
  precision highp float;
  uniform float size;
  flat in vec2 heading;
  flat in vec3 tint;
  out vec4 colour;
  void main() {
    vec2 at = (gl_PointCoord - 0.5) * vec2(2, -2);
    float ahead = dot(at, heading);
    float aside = abs(at.x * heading.y - at.y * heading.x);
    // The distance inside a dart: between its two flanks, and before its notched tail.
    float inside = min(0.27 * (0.95 - ahead) - aside, 0.8 * (ahead + 0.4 + 0.8 * aside));
    colour = vec4(tint * (0.85 + 0.3 * ahead), clamp(inside * size / 2.0 + 0.5, 0.0, 1.0));
  }`;

const BOID_LENGTH = 0.55;

/** Draws each boid as a dart, straight from the columns. */
export class Sky {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: WebGLProgram;
  readonly #buffers: WebGLBuffer[];
  #lastFrame: WebGLSync | null = null;

  constructor(canvas: HTMLCanvasElement) {
    const gl = canvas.getContext('webgl2', { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Error('This browser offers no WebGL2. Turn on its hardware acceleration.');
    this.#gl = gl;
    this.#program = gl.createProgram();
    for (const [kind, source] of [
      [gl.VERTEX_SHADER, vertexShader],
      [gl.FRAGMENT_SHADER, fragmentShader],
    ] as const) {
      const shader = gl.createShader(kind)!;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
    }
    gl.linkProgram(this.#program);
    if (!gl.getProgramParameter(this.#program, gl.LINK_STATUS))
      throw new Error(`The shaders were refused: ${gl.getProgramInfoLog(this.#program)}`);
    gl.useProgram(this.#program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(0.016, 0.02, 0.055, 1);
    this.#buffers = [gl.FLOAT, gl.FLOAT, gl.UNSIGNED_BYTE].map((type, location) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, type === gl.FLOAT ? 2 : 1, type, false, 0, 0);
      return buffer;
    });
  }

  /** Whether the GPU is still on the last frame. Work that piled up on it would freeze the controls. */
  get isBusy(): boolean {
    const gl = this.#gl;
    if (gl.isContextLost()) throw new Error('The WebGL2 context was lost. Reload the page.');
    return this.#lastFrame !== null && gl.getSyncParameter(this.#lastFrame, gl.SYNC_STATUS) !== gl.SIGNALED;
  }

  /** Draws the ids from 1 to `count`. After a reset they have no gaps, and 0 is the world's own entity. */
  draw({ Position, Velocity, Species }: Stores, count: number, grid: Grid): void {
    const gl = this.#gl;
    const { width, height } = gl.canvas;
    [Position.xy, Velocity.xy, Species.index].forEach((column, location) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[location]);
      gl.bufferData(gl.ARRAY_BUFFER, column, gl.STREAM_DRAW);
    });
    const unit = pixelsPerUnit(grid, width, height);
    const uniform = (name: string) => gl.getUniformLocation(this.#program, name);
    gl.uniform2f(uniform('middle'), grid.width / 2, grid.height / 2);
    gl.uniform2f(uniform('scale'), (2 * unit) / width, (2 * unit) / height);
    gl.uniform1f(uniform('size'), Math.max(3, BOID_LENGTH * unit));
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.POINTS, 1, count);
    gl.deleteSync(this.#lastFrame);
    this.#lastFrame = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  }
}

/** The scale at which the grid covers a picture, with their middles together. */
export function pixelsPerUnit(grid: Grid, width: number, height: number): number {
  return Math.max(width / grid.width, height / grid.height);
}
