import type { PointShader } from '../shared/render/renderer.js';

// Young particles are gold and turn rose, violet and blue as they age; speed adds a white heat. The simulation
// knows nothing of the pond: what falls below it is folded into spray, and a share is drawn as the reflection.
// The two versions are line for line the same.
export const shader: PointShader = {
  wgsl: /* wgsl */ `
    @vertex fn place(
      @location(0) position: vec3f, @location(1) velocity: vec3f, @location(2) life: f32, @location(3) size: f32,
    ) -> Point {
      let noise = fract(size * vec3f(997, 1409, 2731));
      var at = position + velocity * (frame.lead + noise.x / 60);
      var tint = mix(vec3f(0.02, 0.42, 1), vec3f(0.16, 0.1, 1), smoothstep(0.4, 1.5, life));
      tint = mix(tint, vec3f(1, 0.07, 0.42), smoothstep(1.4, 2.7, life));
      tint = mix(tint, vec3f(1, 0.42, 0.06), smoothstep(2.4, 3.5, life));
      tint += vec3f(0.25, 0.3, 0.3) * smoothstep(14, 32, length(velocity));
      if (at.y < 0) {
        let spray = -at.y * (noise.yzx - vec3f(0.5, 0, 0.5));
        at = vec3f(at.x, 0, at.z) + spray * vec3f(0.5, 0.3 * life, 0.5);
        tint = vec3f(0.03, 0.5, 0.8) * min(life * 5, 1);
      }
      if (noise.z < 0.14) {
        let ripple = sin(at.y * 2.3 + at.x * 0.2 - frame.time * 3) * (0.15 + at.y * 0.03);
        tint *= vec3f(1, 1.3, 1.8) * exp(-at.y * 0.05);
        at = vec3f(at.x + ripple, -at.y, at.z + ripple);
      }
      return Point(frame.camera * vec4f(at, 1), tint * size * frame.energy * 0.42);
    }`,
  glsl: /* glsl */ `
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 velocity;
    layout(location = 2) in float life;
    layout(location = 3) in float size;
    void main() {
      vec3 noise = fract(size * vec3(997, 1409, 2731));
      vec3 at = position + velocity * (frame.lead + noise.x / 60.0);
      vec3 tint = mix(vec3(0.02, 0.42, 1), vec3(0.16, 0.1, 1), smoothstep(0.4, 1.5, life));
      tint = mix(tint, vec3(1, 0.07, 0.42), smoothstep(1.4, 2.7, life));
      tint = mix(tint, vec3(1, 0.42, 0.06), smoothstep(2.4, 3.5, life));
      tint += vec3(0.25, 0.3, 0.3) * smoothstep(14.0, 32.0, length(velocity));
      if (at.y < 0.0) {
        vec3 spray = -at.y * (noise.yzx - vec3(0.5, 0, 0.5));
        at = vec3(at.x, 0, at.z) + spray * vec3(0.5, 0.3 * life, 0.5);
        tint = vec3(0.03, 0.5, 0.8) * min(life * 5.0, 1.0);
      }
      if (noise.z < 0.14) {
        float ripple = sin(at.y * 2.3 + at.x * 0.2 - frame.time * 3.0) * (0.15 + at.y * 0.03);
        tint *= vec3(1, 1.3, 1.8) * exp(-at.y * 0.05);
        at = vec3(at.x + ripple, -at.y, at.z + ripple);
      }
      gl_Position = frame.camera * vec4(at, 1);
      gl_PointSize = 1.0;
      light = tint * size * frame.energy * 0.42;
    }`,
};
