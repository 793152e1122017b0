#pragma once

#include <cstdint>

namespace parvi::ecs {

// SIMD on numbers that count up or down, as listed ids and free lists mostly do. The step is 1 or kDown.

inline constexpr std::uint32_t kWordIds = 64;
inline constexpr std::uint32_t kDown = ~std::uint32_t{0};

// Whether the kWordIds - 1 numbers at `values` count from `first`. The last of a word is the caller's to
// judge.
bool counts_from(const std::uint32_t* values, std::uint32_t first, std::uint32_t step);

// Writes kWordIds numbers that count from `first`.
void count_from(std::uint32_t* out, std::uint32_t first, std::uint32_t step);

}  // namespace parvi::ecs
