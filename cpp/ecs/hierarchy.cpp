#include "ecs/hierarchy.hpp"

#include <algorithm>

namespace parvi::ecs {
namespace {

// A level is a depth plus one.
constexpr std::uint32_t kUnknown = 0;
constexpr std::uint32_t kOnPath = ~std::uint32_t{0};

struct Step {
  Id id;
  PairSlot next_pair;
  std::uint32_t level;
};

// A depth-first walk with a path of its own, since a hierarchy may be deeper than the stack.
std::optional<Id> find_level(const Pairs& pairs, Id start, Vector<std::uint32_t>& levels,
                             Vector<Step>& path) {
  const auto enter = [&](Id id) {
    levels[id] = kOnPath;
    return path.push({.id = id, .next_pair = pairs.first_from(id), .level = 1});
  };
  if (!enter(start)) return std::nullopt;
  while (!path.empty()) {
    Step& step = path.back();
    if (step.next_pair == kNoPair) {
      levels[step.id] = step.level;
      path.pop();
      continue;
    }
    const Id target = pairs.target(step.next_pair);
    if (levels[target] == kOnPath) return target;
    if (levels[target] == kUnknown) {
      if (!enter(target)) return std::nullopt;
      continue;
    }
    step.level = std::max(step.level, levels[target] + 1);
    step.next_pair = pairs.next_from(step.next_pair);
  }
  return kNoId;
}

}  // namespace

std::optional<Id> sort_by_depth(const Pairs& pairs, std::span<Id> ids, std::uint32_t extent) {
  Vector<std::uint32_t> levels;
  Vector<Step> path;
  if (!levels.resize(extent)) return std::nullopt;
  std::uint32_t deepest = 0;
  for (const Id id : ids) {
    if (levels[id] == kUnknown) {
      const std::optional<Id> cycle = find_level(pairs, id, levels, path);
      if (cycle != kNoId) return cycle;
    }
    deepest = std::max(deepest, levels[id]);
  }

  Vector<std::uint32_t> starts;
  Vector<Id> sorted;
  if (!starts.resize(std::size_t{deepest} + 1) || !sorted.resize(ids.size())) return std::nullopt;
  for (const Id id : ids) ++starts[levels[id]];
  std::uint32_t total = 0;
  for (std::uint32_t& start : starts) start = std::exchange(total, total + start);
  for (const Id id : ids) sorted[starts[levels[id]]++] = id;
  std::ranges::copy(sorted, ids.begin());
  return kNoId;
}

}  // namespace parvi::ecs
