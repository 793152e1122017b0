#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

namespace parvi::spatial {

using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));
using Uint4 = std::uint32_t __attribute__((vector_size(16)));
using Byte16 = std::uint8_t __attribute__((vector_size(16)));
using Double2 = double __attribute__((vector_size(16)));
using Long2 = std::int64_t __attribute__((vector_size(16)));

inline constexpr std::uint32_t kLanes = 4;
inline constexpr std::uint32_t kAllLanes = 15;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr Uint4 kLaneNumbers{0, 1, 2, 3};

template <typename Lanes>
Lanes load(const void* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

template <typename Lanes>
void store(void* to, Lanes lanes) {
  std::memcpy(to, &lanes, sizeof lanes);
}

inline Float4 splat(float value) { return Float4{value, value, value, value}; }

// These give `a` where `b` is NaN.
template <typename Lanes>
Lanes least(Lanes a, Lanes b) {
  return b < a ? b : a;
}
template <typename Lanes>
Lanes greatest(Lanes a, Lanes b) {
  return a < b ? b : a;
}

// `a` where a mask holds, and otherwise `b`.
template <typename Mask, typename Lanes>
Lanes choose(Mask mask, Lanes a, Lanes b) {
  return std::bit_cast<Lanes>((std::bit_cast<Mask>(a) & mask) | (std::bit_cast<Mask>(b) & ~mask));
}

inline Float4 magnitude(Float4 lanes) {
  return std::bit_cast<Float4>(std::bit_cast<Int4>(lanes) & INT32_MAX);
}

// The least or the greatest lane, in every lane.
inline Float4 least_lane(Float4 lanes) {
  lanes = least(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1));
  return least(lanes, __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2));
}
inline Float4 greatest_lane(Float4 lanes) {
  lanes = greatest(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1));
  return greatest(lanes, __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2));
}

// Bit n is set where lane n is negative, as it is where a comparison holds.
inline std::uint32_t bits_of(Int4 mask) {
#if defined(__wasm_simd128__)
  return wasm_i32x4_bitmask(mask);
#else
  const Int4 bits = (mask >> 31) & Int4{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

inline Float4 square_root(Float4 lanes) {
#if defined(__wasm_simd128__)
  return std::bit_cast<Float4>(wasm_f32x4_sqrt(std::bit_cast<v128_t>(lanes)));
#else
  return Float4{std::sqrt(lanes[0]), std::sqrt(lanes[1]), std::sqrt(lanes[2]), std::sqrt(lanes[3])};
#endif
}

// Sixteen lanes as signed bytes, each clamped to what a byte holds.
inline Byte16 clamped_bytes(const std::array<Int4, kLanes>& four) {
#if defined(__wasm_simd128__)
  return std::bit_cast<Byte16>(wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(four[0], four[1]),
                                                       wasm_i16x8_narrow_i32x4(four[2], four[3])));
#else
  Byte16 bytes{};
  for (std::uint32_t at = 0; at < sizeof bytes; ++at) {
    bytes[at] = std::clamp<std::int32_t>(four[at / kLanes][at % kLanes], INT8_MIN, INT8_MAX);
  }
  return bytes;
#endif
}

// In each word, the signs of its four bytes as bits. The product moves them to the top, side by side.
inline Uint4 signs_by_word(Byte16 bytes) {
  return ((std::bit_cast<Uint4>(bytes) & 0x80808080U) * 0x00204081U) >> 28U;
}

// The signs of sixteen lanes, as bits.
inline std::uint32_t signs_of(const std::array<Int4, kLanes>& four) {
#if defined(__wasm_simd128__)
  return wasm_i8x16_bitmask(std::bit_cast<v128_t>(clamped_bytes(four)));
#else
  return bits_of(four[0]) | (bits_of(four[1]) << 4U) | (bits_of(four[2]) << 8U) | (bits_of(four[3]) << 12U);
#endif
}

inline Int4 mask_of(std::uint32_t bits) { return (Uint4{1, 2, 4, 8} & bits) != 0; }

template <typename Lanes>
std::array<Lanes, kLanes> transpose(Lanes a, Lanes b, Lanes c, Lanes d) {
  const Lanes ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Lanes cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Lanes ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Lanes cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return {__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5),
          __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7),
          __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5),
          __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7)};
}

using LaneTable = std::array<std::array<std::uint32_t, kLanes>, kAllLanes + 1>;

// For each set of lanes, `entry(lane)` for each of its lanes, side by side.
template <typename Entry>
consteval LaneTable lane_table(bool is_descending, Entry entry) {
  LaneTable table{};
  for (std::uint32_t bits = 0; bits <= kAllLanes; ++bits) {
    for (std::uint32_t step = 0, used = 0; step < kLanes; ++step) {
      const std::uint32_t lane = is_descending ? kLanes - 1 - step : step;
      if (((bits >> lane) & 1U) != 0) table[bits][used++] = entry(lane);
    }
  }
  return table;
}

alignas(16) inline constexpr LaneTable kAscending = lane_table(false, [](auto lane) { return lane; });
alignas(16) inline constexpr LaneTable kDescending = lane_table(true, [](auto lane) { return lane; });

// Appends `first` plus the number of each lane in `bits`, and returns the new end. It always writes four
// words.
inline std::uint32_t* append(std::uint32_t* to, std::uint32_t first, std::uint32_t bits) {
  store(to, load<Uint4>(&kAscending[bits]) + first);
  return to + std::popcount(bits);
}

// Moves the lanes in `bits` to the front.
inline Uint4 compress(Uint4 lanes, std::uint32_t bits) {
#if defined(__wasm_simd128__)
  alignas(16) static constexpr LaneTable kBytes =
      lane_table(false, [](auto lane) { return 0x03020100U + (lane * 0x04040404U); });
  return std::bit_cast<Uint4>(wasm_i8x16_swizzle(std::bit_cast<v128_t>(lanes), load<v128_t>(&kBytes[bits])));
#else
  const auto& from = kAscending[bits];
  return Uint4{lanes[from[0]], lanes[from[1]], lanes[from[2]], lanes[from[3]]};
#endif
}

}  // namespace parvi::spatial
