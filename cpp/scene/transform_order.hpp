#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ecs/bitset.hpp"
#include "ecs/component.hpp"

namespace parvi::scene {

// One matrix to compute. `parent` is the nearest ancestor that has a matrix, or kNoId.
struct Link {
  ecs::Id id;
  ecs::Id parent;
};

// The order in which matrices are computed: every parent before its children.
//
// It is cut into a trunk and blocks. A block holds whole subtrees, so once the trunk is done the blocks can
// run at the same time.
class TransformOrder {
 public:
  // A subtree that is larger than this has its root in the trunk.
  static constexpr std::uint32_t kBlockLinks = 4096;

  // Orders the entities that have a transform, a matrix and a target, all below `extent`, and puts them all
  // in the trunk. An entity's parent is its first target. The matrix of any other entity counts as given, and
  // one with no matrix passes its parent's on.
  //
  // Returns kNoId, or an id on a cycle, or nothing when memory runs out. Only the first leaves an order.
  [[nodiscard]] std::optional<ecs::Id> build(const ecs::Bitset& transforms, const ecs::Bitset& matrices,
                                             const ecs::Component& relation, std::uint32_t extent);

  // Moves what it can from the trunk into blocks. When memory runs out, the order stays as it is.
  void split();

  [[nodiscard]] std::span<const Link> trunk() const {
    return {links_.data(), block_starts_.empty() ? count_ : block_starts_[0]};
  }
  [[nodiscard]] std::uint32_t block_count() const {
    return block_starts_.empty() ? 0 : block_starts_.size() - 1;
  }
  [[nodiscard]] std::span<const Link> block(std::uint32_t index) const {
    return {links_.data() + block_starts_[index], links_.data() + block_starts_[index + 1]};
  }

 private:
  // The first `count_` are in use.
  Vector<Link> links_;
  std::uint32_t count_ = 0;
  // Empty until the order is split. It then ends with `count_`.
  Vector<std::uint32_t> block_starts_;
  // By id. `build` keeps here the parent that an entity gives its children, and `split` its subtree's size.
  Vector<std::uint32_t> marks_;
  Vector<ecs::Id> path_;
};

}  // namespace parvi::scene
