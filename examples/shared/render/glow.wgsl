@group(0) @binding(0) var smoothly: sampler;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_2d<f32>;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2;
  return Corner(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv);
}

fn tap(uv: vec2f, x: f32, y: f32) -> vec4f {
  return textureSampleLevel(source, smoothly, uv + vec2f(x, y) / vec2f(textureDimensions(source)), 0);
}

@fragment fn blur(@location(0) uv: vec2f) -> @location(0) vec4f {
  return (tap(uv, -1, -1) + tap(uv, 1, -1) + tap(uv, -1, 1) + tap(uv, 1, 1)) / 4;
}

@fragment fn show(corner: Corner) -> @location(0) vec4f {
  let sharp = textureLoad(source, vec2u(corner.position.xy), 0).rgb;
  let light = sharp + 0.14 * textureSampleLevel(glow, smoothly, corner.uv, 0).rgb;
  let night = vec3f(0.0002, 0.0004, 0.0022);
  // Some of each colour spills into the others, so that the brightest parts turn white.
  let total = night + light + 0.012 * dot(light, light);
  return vec4f(sqrt(total / (1 + total)), 1);
}
