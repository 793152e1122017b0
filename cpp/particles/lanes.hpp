#pragma once

#include <cstdint>
#include <cstring>

namespace parvi::particles {

// Compiler vector extensions give one SIMD source for Wasm and native builds.
using Float4 = float __attribute__((vector_size(16)));

inline constexpr std::uint32_t kLanes = 4;

// Loads and stores need only a float's alignment.
inline Float4 load4(const float* from) {
  Float4 lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline void store4(float* to, Float4 lanes) { std::memcpy(to, &lanes, sizeof lanes); }

inline Float4 splat4(float value) { return Float4{value, value, value, value}; }

// Bit n is set where lane n is zero or less. The extensions have no way to name the instruction for this.
inline std::uint32_t nonpositive_lanes(Float4 lanes) {
  const auto mask = lanes <= 0;
#if defined(__wasm_simd128__)
  return __builtin_wasm_bitmask_i32x4(mask);
#elif defined(__SSE__)
  return __builtin_ia32_movmskps(reinterpret_cast<Float4>(mask));
#else
  return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

// The last lane of each argument.
inline Float4 last_lanes(Float4 a, Float4 b, Float4 c, Float4 d) {
  return __builtin_shufflevector(__builtin_shufflevector(a, b, 2, 6, 3, 7),
                                 __builtin_shufflevector(c, d, 2, 6, 3, 7), 2, 3, 6, 7);
}

}  // namespace parvi::particles
