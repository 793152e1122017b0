#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ecs/bitset.hpp"
#include "jobs/thread_pool.hpp"

namespace parvi::scene {

// @shared
enum class ElementType : std::uint8_t { kF32, kF64, kI8, kI16, kI32, kU8, kU16, kU32 };

// One field of a component, to be read as floats.
struct FieldSource {
  const std::byte* rows;
  ElementType type;
  // Elements in a row: 1 to 4.
  std::uint32_t width;
  const ecs::Bitset* members;
  // The `width` floats that stand in for an entity without the component.
  const float* fallback;
};

// Copies the row of each id to `out`, side by side. A row has 1 to 4 floats, or is a matrix.
void pack_rows(const float* rows, std::uint32_t width, std::span<const ecs::Id> ids, float* out,
               ThreadPool& pool, std::uint32_t threads);

// Writes the field of each id to `out`, `stride` floats apart.
void pack_field(const FieldSource& field, std::span<const ecs::Id> ids, float* out, std::uint32_t stride,
                ThreadPool& pool, std::uint32_t threads);

}  // namespace parvi::scene
