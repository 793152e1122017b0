// The GLSL twins of glow.wgsl.

export const cover = /* glsl */ `
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
}`;

export const blur = /* glsl */ `
uniform sampler2D source;
in vec2 uv;
out vec4 colour;
vec4 tap(float x, float y) {
  return textureLod(source, uv + vec2(x, y) / vec2(textureSize(source, 0)), 0.0);
}
void main() {
  colour = (tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0)) / 4.0;
}`;

export const show = /* glsl */ `
uniform sampler2D source, glow;
in vec2 uv;
out vec4 colour;
void main() {
  vec3 light = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb + 0.14 * textureLod(glow, uv, 0.0).rgb;
  vec3 total = vec3(0.0002, 0.0004, 0.0022) + light + 0.012 * dot(light, light);
  colour = vec4(sqrt(total / (1.0 + total)), 1);
}`;
