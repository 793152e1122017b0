#include "particles/effect_step.hpp"

#include <algorithm>
#include <array>

namespace parvi::particles {
namespace {

// 8 KiB, which leaves room in the first-level cache for the extra fields.
constexpr std::uint32_t kTile = 256;
constexpr std::uint32_t kGroup = DeathMarks::kGroup;

using Tile = std::array<Four, kTile / kLanes>;

// The part of a tile that holds the particles from `first` on, short of `end`.
std::span<Four> part_of(Tile& tile, std::uint32_t first, std::uint32_t end) {
  return {tile.data(), (std::min(kTile, end - first) + kLanes - 1) / kLanes};
}

}  // namespace

template <typename Pool>
void EffectStep::run(Pool pool, std::uint32_t begin, std::uint32_t end, DeathMarks& deaths) const {
  const auto kick = splat4(step.gravity * step.dt);
  const auto dt = splat4(step.dt);
  Tile storage;
  for (; begin < end; begin += DeathMarks::kRegion) {
    const std::uint32_t region_end = std::min(begin + DeathMarks::kRegion, end);
    for (const Force& force : forces) force.run_kernel(begin, region_end);
    std::array<std::uint32_t, DeathMarks::kRegion / kGroup> marks{};
    for (std::uint32_t first = begin; first < region_end; first += kTile) {
      const std::span<Four> tile = part_of(storage, first, region_end);
      for (std::uint32_t i = 0; i < tile.size(); ++i) {
        tile[i] = pool.get_four(first + (i * kLanes));
        tile[i].velocity = tile[i].velocity + kick;
      }
      for (const Force& force : forces) force.push(tile, step.dt);
      for (Four& four : tile) {
        four.position = four.position + (four.velocity * dt);
        four.lifetime -= dt;
      }
      for (const Force& force : forces) force.collide(tile);
      extras.animate(tile, first);
      for (std::uint32_t i = 0, slot = first; i < tile.size(); ++i, slot += kLanes) {
        pool.set_four(slot, tile[i]);
        marks[(slot - begin) / kGroup] |= nonpositive_lanes(tile[i].lifetime.value) << (slot % kGroup);
      }
    }
    if (region_end % kGroup != 0) marks[(region_end - begin) / kGroup] &= (1U << (region_end % kGroup)) - 1;
    deaths.fill_region(begin, region_end,
                       [&](std::uint32_t first) { return marks[(first - begin) / kGroup]; });
  }
}

template <typename Pool>
void animate_newborn(Pool pool, const Extras& extras, std::uint32_t begin, std::uint32_t end) {
  if (begin == end || !extras.has_curves()) return;
  Tile storage;
  for (std::uint32_t first = begin - (begin % kLanes); first < end; first += kTile) {
    const std::span<Four> tile = part_of(storage, first, end);
    for (std::uint32_t i = 0; i < tile.size(); ++i) tile[i] = pool.get_four(first + (i * kLanes));
    extras.animate(tile, first);
    for (std::uint32_t i = 0; i < tile.size(); ++i) pool.set_four(first + (i * kLanes), tile[i]);
  }
}

template void EffectStep::run(InterleavedPool, std::uint32_t, std::uint32_t, DeathMarks&) const;
template void EffectStep::run(SplitPool, std::uint32_t, std::uint32_t, DeathMarks&) const;
template void animate_newborn(InterleavedPool, const Extras&, std::uint32_t, std::uint32_t);
template void animate_newborn(SplitPool, const Extras&, std::uint32_t, std::uint32_t);

}  // namespace parvi::particles
