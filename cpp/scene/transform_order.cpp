#include "scene/transform_order.hpp"

#include <algorithm>

namespace parvi::scene {
namespace {

using ecs::Id;
using ecs::kNoId;

constexpr Id kUnvisited = kNoId - 1;
constexpr Id kOnPath = kNoId - 2;

// Set in the mark of an entity that `split` has put in a block. The rest is where its next child goes.
constexpr std::uint32_t kInBlock = 1U << 31U;

}  // namespace

std::optional<Id> TransformOrder::build(const ecs::Bitset& transforms, const ecs::Bitset& matrices,
                                        const ecs::Component& relation, std::uint32_t extent) {
  count_ = 0;
  block_starts_.clear();
  const std::uint32_t most = std::min(transforms.count(), relation.members.count());
  if (most == 0) return kNoId;
  if (!marks_.resize(extent) || !links_.resize(std::max(most, links_.size()))) return std::nullopt;
  std::ranges::fill(marks_, kUnvisited);

  const std::span<const ecs::Pairs::Ends> ends(relation.pairs.ends().data(), relation.pairs.ends().size());
  const auto target_of = [ends](Id id) { return id < ends.size() ? ends[id].first_target : kNoId; };
  Id* marks = marks_.data();
  Link* next = links_.data();

  for (std::uint32_t word = 0; word * 64 < extent; ++word) {
    for (std::uint64_t bits = transforms.word(word) & matrices.word(word) & relation.members.word(word);
         bits != 0; bits &= bits - 1) {
      const Id id = (word * 64) + std::countr_zero(bits);
      if (marks[id] != kUnvisited) continue;
      Id above = target_of(id);

      // Ancestors that are still to do are climbed with a list, since a chain may be deeper than the stack.
      path_.clear();
      marks[id] = kOnPath;
      for (; above != kNoId && marks[above] == kUnvisited; above = target_of(above)) {
        if (matrices.test(above) && (target_of(above) == kNoId || !transforms.test(above))) {
          marks[above] = above;
          break;
        }
        marks[above] = kOnPath;
        if (!path_.push(above)) return std::nullopt;
      }
      Id parent = above == kNoId ? kNoId : marks[above];
      if (parent == kOnPath) return above;
      while (!path_.empty()) {
        const Id ancestor = path_.pop();
        if (matrices.test(ancestor)) *next++ = {.id = ancestor, .parent = std::exchange(parent, ancestor)};
        marks[ancestor] = parent;
      }
      *next++ = {.id = id, .parent = parent};
      marks[id] = id;
    }
  }
  count_ = static_cast<std::uint32_t>(next - links_.data());
  return kNoId;
}

void TransformOrder::split() {
  if (!block_starts_.empty() || count_ <= kBlockLinks) return;
  Vector<Link> placed;
  if (!placed.resize(count_) || !block_starts_.reserve((count_ / kBlockLinks) + 2)) return;

  std::ranges::fill(marks_, 1);
  std::uint32_t end = 0;
  for (std::uint32_t i = count_; i-- > 0;) {
    const auto [id, parent] = links_[i];
    if (marks_[id] > kBlockLinks) ++end;
    if (parent != kNoId) marks_[parent] += marks_[id];
  }

  std::uint32_t trunk_end = 0;
  block_starts_.push_reserved(end);
  for (const Link link : std::span(links_.data(), count_)) {
    const std::uint32_t size = marks_[link.id];
    if (size > kBlockLinks) {
      placed[trunk_end++] = link;
      continue;
    }
    const bool starts_subtree = link.parent == kNoId || (marks_[link.parent] & kInBlock) == 0;
    if (starts_subtree && end - block_starts_.back() >= kBlockLinks) block_starts_.push_reserved(end);
    std::uint32_t& cursor = starts_subtree ? end : marks_[link.parent];
    placed[cursor & ~kInBlock] = link;
    marks_[link.id] = (cursor + 1) | kInBlock;
    cursor += size;
  }
  block_starts_.push_reserved(end);
  links_ = std::move(placed);
}

}  // namespace parvi::scene
