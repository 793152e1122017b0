#include "scene/pack.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "scene/simd.hpp"

namespace parvi::scene {
namespace {

using ecs::Id;

constexpr std::size_t kBlockIds = 4096;

// Calls `pack` with each block of the ids, and the position of its first.
template <typename Pack>
class PackJob final : public Job {
 public:
  PackJob(std::span<const Id> ids, Pack pack) : ids_(ids), pack_(pack) {}

  void run(ThreadPool& pool, std::uint32_t threads) {
    pool.parallel_for(*this, static_cast<std::uint32_t>((ids_.size() + kBlockIds - 1) / kBlockIds), threads);
    pool.finish(*this);
  }

  void run_block(std::uint32_t block) override {
    const std::size_t first = block * kBlockIds;
    pack_(ids_.subspan(first, std::min(kBlockIds, ids_.size() - first)), first);
  }

 private:
  std::span<const Id> ids_;
  Pack pack_;
};

template <typename Element, std::size_t kWidth = 1>
void convert(const FieldSource& field, std::span<const Id> ids, float* out, std::uint32_t stride) {
  const auto* rows = reinterpret_cast<const Element*>(field.rows);
  for (const Id id : ids) {
    if (field.members->test(id)) {
      for (std::size_t i = 0; i < kWidth; ++i) out[i] = static_cast<float>(rows[(id * kWidth) + i]);
    } else {
      std::copy_n(field.fallback, kWidth, out);
    }
    out += stride;
  }
}

// Only floats come in vectors.
auto converter_for(const FieldSource& field) {
  if (field.width == 2) return convert<float, 2>;
  if (field.width == 3) return convert<float, 3>;
  if (field.width == 4) return convert<float, 4>;
  switch (field.type) {
    case ElementType::kF64:
      return convert<double>;
    case ElementType::kI8:
      return convert<std::int8_t>;
    case ElementType::kI16:
      return convert<std::int16_t>;
    case ElementType::kI32:
      return convert<std::int32_t>;
    case ElementType::kU8:
      return convert<std::uint8_t>;
    case ElementType::kU16:
      return convert<std::uint16_t>;
    case ElementType::kU32:
      return convert<std::uint32_t>;
    default:
      return convert<float>;
  }
}

template <std::size_t kWidth>
void copy_rows(const float* rows, std::span<const Id> ids, float* out) {
  for (const Id id : ids) {
    std::memcpy(out, rows + (id * kWidth), kWidth * sizeof(float));
    out += kWidth;
  }
}

}  // namespace

void pack_rows(const float* rows, std::uint32_t width, std::span<const Id> ids, float* out, ThreadPool& pool,
               std::uint32_t threads) {
  static constexpr std::array kForVectors{copy_rows<1>, copy_rows<2>, copy_rows<3>, copy_rows<4>};
  const auto copy = width == kMatrixFloats ? copy_rows<kMatrixFloats> : kForVectors[width - 1];
  PackJob(ids, [=](std::span<const Id> some, std::size_t first) {
    copy(rows, some, out + (first * width));
  }).run(pool, threads);
}

void pack_field(const FieldSource& field, std::span<const Id> ids, float* out, std::uint32_t stride,
                ThreadPool& pool, std::uint32_t threads) {
  PackJob(ids, [&field, out, stride](std::span<const Id> some, std::size_t first) {
    converter_for(field)(field, some, out + (first * stride), stride);
  }).run(pool, threads);
}

}  // namespace parvi::scene
