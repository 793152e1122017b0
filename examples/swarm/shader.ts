import type { PointShader } from '../shared/render/renderer.js';

// Slow entities are gold and fast ones blue. One that stands still is ice-white.
export const shader: PointShader = {
  wgsl: /* wgsl */ `
    @vertex fn place(@location(0) x: f32, @location(1) y: f32, @location(2) z: f32, @location(3) speed: f32) -> Point {
      var tint = mix(vec3f(1, 0.42, 0.06), vec3f(1, 0.07, 0.42), smoothstep(0.8, 2.6, speed));
      tint = mix(tint, vec3f(0.16, 0.1, 1), smoothstep(2.4, 4, speed));
      tint = mix(tint, vec3f(0.02, 0.55, 1), smoothstep(3.8, 5.2, speed));
      if (speed == 0) { tint = vec3f(0.3, 0.42, 0.45); }
      return Point(frame.camera * vec4f(x, y, z, 1), tint * frame.energy * 0.24);
    }`,
  glsl: /* glsl */ `
    layout(location = 0) in float x;
    layout(location = 1) in float y;
    layout(location = 2) in float z;
    layout(location = 3) in float speed;
    void main() {
      vec3 tint = mix(vec3(1, 0.42, 0.06), vec3(1, 0.07, 0.42), smoothstep(0.8, 2.6, speed));
      tint = mix(tint, vec3(0.16, 0.1, 1), smoothstep(2.4, 4.0, speed));
      tint = mix(tint, vec3(0.02, 0.55, 1), smoothstep(3.8, 5.2, speed));
      if (speed == 0.0) tint = vec3(0.3, 0.42, 0.45);
      gl_Position = frame.camera * vec4(x, y, z, 1);
      gl_PointSize = 1.0;
      light = tint * frame.energy * 0.24;
    }`,
};
