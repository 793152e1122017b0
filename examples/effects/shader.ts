import type { PointShader } from '../shared/render/renderer.js';

// A point is one pixel, so its size is its brightness. The colours come from the engine.
export const shader: PointShader = {
  wgsl: /* wgsl */ `
    @vertex fn place(@location(0) position: vec3f, @location(1) size: f32, @location(2) color: vec3f) -> Point {
      return Point(frame.camera * vec4f(position, 1), color * size * frame.energy * 0.2);
    }`,
  glsl: /* glsl */ `
    layout(location = 0) in vec3 position;
    layout(location = 1) in float size;
    layout(location = 2) in vec3 color;
    void main() {
      gl_Position = frame.camera * vec4(position, 1);
      gl_PointSize = 1.0;
      light = color * size * frame.energy * 0.2;
    }`,
};
