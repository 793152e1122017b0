#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ecs/pairs.hpp"

namespace parvi::ecs {

// Sorts ids, all below `extent`, so that each comes after its targets: by the longest path to an entity with
// no target, and within one depth in the order given. Returns kNoId, or an id on a cycle that one of them
// reaches, or nothing when memory runs out. In the last two cases `ids` is unchanged.
[[nodiscard]] std::optional<Id> sort_by_depth(const Pairs& pairs, std::span<Id> ids, std::uint32_t extent);

}  // namespace parvi::ecs
