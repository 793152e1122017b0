import { ARENA_RADIUS } from './traits.js';

/** Every shape is a quad of four vertices. `view` holds the camera's place, then its scale. */
export const VERTEX_HEAD = `#version 300 es
uniform vec4 view;
out vec2 local;
out vec4 look;
vec2 corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2. - 1.; }
void place(vec2 at, vec2 velocity, vec2 size) {
  vec2 ahead = length(velocity) > 0. ? normalize(velocity) : vec2(0, 1);
  local = corner();
  gl_Position = vec4((at + mat2(ahead, -ahead.y, ahead.x) * (local * size) - view.xy) * view.zw, 0, 1);
}`;

export const FRAGMENT_HEAD = `#version 300 es
precision highp float;
in vec2 local;
in vec4 look;
out vec3 pixel;`;

export const FLOOR = {
  vertex: `
    void main() {
      gl_Position = vec4(corner(), 0, 1);
      local = corner() / view.zw + view.xy;
    }`,
  fragment: `
    void main() {
      float rim = length(local) - ${ARENA_RADIUS}.4;
      vec2 cell = abs(fract(local / 2.) - .5);
      float line = rim < 0. ? max(0., 1. - min(cell.x, cell.y) * 35.) : 0.;
      pixel = vec3(.01, .01, .04) + vec3(.2, .4, 1) * (line * .14 + .1 / (abs(rim) + .08));
    }`,
};

export const BODIES = {
  vertex: `
    layout(location = 0) in vec2 at;
    layout(location = 1) in vec2 velocity;
    layout(location = 2) in float radius;
    layout(location = 3) in vec3 color;
    layout(location = 4) in float sides;
    void main() {
      place(at, velocity, radius * vec2(sides < 4. ? 3.6 : 2.5, 2.5));
      look = vec4(color, sides);
    }`,
  fragment: `
    void main() {
      float sector = 6.2832 / look.a;
      float angle = mod(atan(local.y, local.x), sector) - sector / 2.;
      float edge = length(local) * cos(angle) - .45 * cos(sector / 2.);
      pixel = look.rgb * (.05 / (abs(edge) + .03) + step(edge, 0.) * .2) * smoothstep(0., .6, 1. - length(local));
    }`,
};

export const SPARKS = {
  vertex: `
    layout(location = 0) in vec2 at;
    layout(location = 1) in vec2 velocity;
    layout(location = 3) in float size;
    layout(location = 4) in vec3 color;
    void main() {
      place(at, velocity, size * vec2(1. + length(velocity) * .7, 1));
      look = vec4(color + .25, 1);
    }`,
  fragment: `void main() { pixel = look.rgb * max(0., 1. - length(local)) * 1.4; }`,
};
