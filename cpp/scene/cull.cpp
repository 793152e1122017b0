#include "scene/cull.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ecs/bitset.hpp"
#include "scene/simd.hpp"

namespace parvi::scene {
namespace {

using ecs::Id;

constexpr std::uint32_t kLeastBlockIds = 4096;
constexpr std::uint32_t kMaxBlocks = 256;
constexpr std::size_t kMaskIds = 64;

float dot3(const float* a, const float* b) { return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]); }

// The most that a matrix stretches any vector. Without shear that is the length of its longest column.
// With shear it is more, and Gershgorin's theorem bounds it.
float greatest_stretch(const float* matrix) {
  const float* x = matrix;
  const float* y = matrix + 4;
  const float* z = matrix + 8;
  const float xy = std::abs(dot3(x, y));
  const float xz = std::abs(dot3(x, z));
  const float yz = std::abs(dot3(y, z));
  return std::sqrt(std::max({dot3(x, x) + xy + xz, dot3(y, y) + xy + yz, dot3(z, z) + xz + yz}));
}

class CullJob final : public Job {
 public:
  CullJob(const float* matrices, const Sphere& sphere, std::span<const Frustum> frusta, std::span<Id> ids)
      : matrices_(matrices),
        sphere_(sphere),
        frusta_(frusta),
        ids_(ids),
        block_ids_(std::max<std::size_t>(kLeastBlockIds, (ids.size() / kMaxBlocks) + 1)) {}

  [[nodiscard]] std::uint32_t block_count() const {
    return static_cast<std::uint32_t>((ids_.size() + block_ids_ - 1) / block_ids_);
  }

  void run_block(std::uint32_t block) override {
    const std::size_t first = block * block_ids_;
    const std::span<Id> ids = ids_.subspan(first, std::min(block_ids_, ids_.size() - first));
    kept_[block] = frusta_.size() == 1 ? filter<true>(ids) : filter<false>(ids);
  }

  // Closes the gaps between the blocks.
  [[nodiscard]] std::uint32_t join() const {
    std::uint32_t count = 0;
    for (std::uint32_t block = 0; block < block_count(); ++block) {
      std::memmove(ids_.data() + count, ids_.data() + (block * block_ids_), kept_[block] * sizeof(Id));
      count += kept_[block];
    }
    return count;
  }

 private:
  [[nodiscard, gnu::noinline]] bool is_visible(Id id) const {
    const float* m = matrices_ + (id * kMatrixFloats);
    const auto [x, y, z] = sphere_.center;
    const Float4 center = (load4(m) * x) + (load4(m + 4) * y) + (load4(m + 8) * z) + load4(m + 12);
    const float radius = sphere_.radius * greatest_stretch(m);
    for (const Frustum& frustum : frusta_) {
      bool is_outside = false;
      for (const Plane& p : frustum) {
        is_outside |= (p.x * center[0]) + (p.y * center[1]) + (p.z * center[2]) + p.offset < -radius;
      }
      if (!is_outside) return true;
    }
    return false;
  }

  // How far four points are inside the frusta. It is negative outside.
  template <bool kIsOneFrustum>
  [[nodiscard]] Float4 depth_inside(const Frustum& first, Float4 x, Float4 y, Float4 z) const {
    const auto inside = [=](const Frustum& planes) {
      const auto distance = [=](const Plane& p) { return (x * p.x) + (y * p.y) + ((z * p.z) + p.offset); };
      return min4(min4(min4(distance(planes[0]), distance(planes[1])),
                       min4(distance(planes[2]), distance(planes[3]))),
                  min4(distance(planes[4]), distance(planes[5])));
    };
    Float4 best = inside(first);
    if constexpr (!kIsOneFrustum) {
      for (const Frustum& frustum : frusta_.subspan(1)) best = -min4(-best, -inside(frustum));
    }
    return best;
  }

  // Most entities are far inside or far outside. Four at a time, their origins and a cheap bound on their
  // stretch, the sum of the squares in three columns, settle that. Only the others get the exact test.
  template <bool kIsOneFrustum>
  [[nodiscard]] std::uint32_t filter(std::span<Id> ids) const {
    // Copies, which no store of an id can be taken to change.
    const float* matrices = matrices_;
    const Frustum first_frustum = frusta_[0];
    const float offset = std::sqrt(dot3(sphere_.center.data(), sphere_.center.data()));
    const Float4 inner = splat4(offset * offset);
    const Float4 outer = splat4((offset + sphere_.radius) * (offset + sphere_.radius));
    const auto squares = [matrices](Id id) {
      const float* m = matrices + (id * kMatrixFloats);
      return (load4(m) * load4(m)) + (load4(m + 4) * load4(m + 4)) + (load4(m + 8) * load4(m + 8));
    };
    const auto origin = [matrices](Id id) { return load4(matrices + (id * kMatrixFloats) + 12); };

    Id* out = ids.data();
    for (std::size_t first = 0; first < ids.size(); first += kMaskIds) {
      const Id* in = ids.data() + first;
      const auto count = static_cast<std::uint32_t>(std::min(kMaskIds, ids.size() - first));
      // Verdicts gather in masks. A store whose address waited for each would hold up the loads after it.
      std::uint64_t visible = 0;
      std::uint64_t settled = 0;
      for (std::uint32_t i = 0; i + kLanes <= count; i += kLanes) {
        const Float4 stretch =
            sums4(squares(in[i]), squares(in[i + 1]), squares(in[i + 2]), squares(in[i + 3]));
        const auto at = transpose4(origin(in[i]), origin(in[i + 1]), origin(in[i + 2]), origin(in[i + 3]));
        const Float4 depth = depth_inside<kIsOneFrustum>(first_frustum, at[0], at[1], at[2]);
        const Int4 is_in = depth >= 0;
        visible |= std::uint64_t{true_lanes(is_in)} << i;
        settled |= std::uint64_t{true_lanes(depth * depth > stretch * (is_in ? inner : outer))} << i;
      }
      visible &= settled;
      ecs::for_each_bit(~settled & (~std::uint64_t{0} >> (kMaskIds - count)), 0, [&](std::uint32_t i) {
        visible |= static_cast<std::uint64_t>(is_visible(in[i])) << i;
      });
      ecs::for_each_bit(visible, 0, [&](std::uint32_t i) { *out++ = in[i]; });
    }
    return static_cast<std::uint32_t>(out - ids.data());
  }

  const float* matrices_;
  Sphere sphere_;
  std::span<const Frustum> frusta_;
  std::span<Id> ids_;
  std::size_t block_ids_;
  std::array<std::uint32_t, kMaxBlocks> kept_{};
};

}  // namespace

std::uint32_t cull(const float* matrices, const Sphere& sphere, std::span<const Frustum> frusta,
                   std::span<Id> ids, ThreadPool& pool, std::uint32_t threads) {
  CullJob job(matrices, sphere, frusta, ids);
  pool.parallel_for(job, job.block_count(), threads);
  pool.finish(job);
  return job.join();
}

}  // namespace parvi::scene
