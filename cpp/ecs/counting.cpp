#include "ecs/counting.hpp"

#include <cstring>

namespace parvi::ecs {
namespace {

using Quad = std::uint32_t __attribute__((vector_size(16)));

Quad load(const std::uint32_t* values) {
  Quad quad;
  std::memcpy(&quad, values, sizeof quad);
  return quad;
}

}  // namespace

// Each number is compared with the one before. A vector of constants would cost V8 four instructions to make.
bool counts_from(const std::uint32_t* values, std::uint32_t first, std::uint32_t step) {
  const auto misstep = [&](std::uint32_t at) { return (load(values + at + 1) - load(values + at)) ^ step; };
  Quad missteps = misstep(kWordIds - 6);
  for (std::uint32_t at = 0; at < kWordIds - 6; at += 4) missteps |= misstep(at);
  return values[0] == first && (missteps[0] | missteps[1] | missteps[2] | missteps[3]) == 0;
}

void count_from(std::uint32_t* out, std::uint32_t first, std::uint32_t step) {
  Quad quad = first + (Quad{0, 1, 2, 3} * step);
  for (std::uint32_t at = 0; at < kWordIds; at += 4, quad += 4 * step)
    std::memcpy(out + at, &quad, sizeof quad);
}

}  // namespace parvi::ecs
