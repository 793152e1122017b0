#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "memory/vector.hpp"

namespace parvi::particles {

struct Move {
  std::uint32_t from;
  std::uint32_t to;
};
using Moves = std::span<const Move>;

// Which particles expired in the last step: a bit each, and above those a bit for each group that has any.
// Integration writes the marks as it goes, so that compaction need not look at the living.
class DeathMarks {
 public:
  // The particles of one word of marks, and of one word of the summary.
  static constexpr std::uint32_t kGroup = 32;
  static constexpr std::uint32_t kRegion = kGroup * 32;

  [[nodiscard]] bool resize(std::uint32_t capacity) {
    return groups_.resize((capacity / kGroup) + 1) && regions_.resize((capacity / kRegion) + 1);
  }

  // Replaces the marks of the region that starts at particle `begin`, as far as `end`. `marks_of(first)`
  // gives the word of the group that starts at `first`. Threads may fill different regions at once.
  template <typename MarksOf>
  void fill_region(std::uint32_t begin, std::uint32_t end, MarksOf marks_of) {
    std::uint32_t* word = &groups_[begin / kGroup];
    std::uint32_t summary = 0;
    for (std::uint32_t first = begin, bit = 0; first < end; first += kGroup, ++bit) {
      const std::uint32_t marks = marks_of(first);
      word[bit] = marks;
      summary |= static_cast<std::uint32_t>(marks != 0) << bit;
    }
    regions_[begin / kRegion] = summary;
  }

  // Fills each hole, lowest first, with the last living particle, and returns how many live. That is the
  // order of a loop that swap-removes and then looks at the same index again.
  // `apply` gets the moves in batches, so that their cache misses overlap. No slot appears in two moves.
  template <typename Apply>
  [[nodiscard]] std::uint32_t compact(std::uint32_t count, Apply apply) const {
    std::array<Move, 256> batch;
    std::size_t size = 0;
    count = for_each_move(count, [&](Move move) {
      batch[size++] = move;
      if (size == batch.size()) apply(Moves(batch.data(), std::exchange(size, 0)));
    });
    apply(Moves(batch.data(), size));
    return count;
  }

 private:
  template <typename Visit>
  std::uint32_t for_each_move(std::uint32_t count, Visit visit) const {
    for (std::uint32_t region = 0; region * kRegion < count; ++region) {
      for (std::uint32_t summary = regions_[region]; summary != 0; summary &= summary - 1) {
        const std::uint32_t group = (region * (kRegion / kGroup)) + lowest_bit(summary);
        for (std::uint32_t marks = groups_[group]; marks != 0; marks &= marks - 1) {
          const std::uint32_t hole = (group * kGroup) + lowest_bit(marks);
          while (count > hole && is_dead(count - 1)) --count;
          if (count <= hole) return count;
          visit({.from = --count, .to = hole});
        }
      }
    }
    return count;
  }

  static std::uint32_t lowest_bit(std::uint32_t bits) {
    return static_cast<std::uint32_t>(std::countr_zero(bits));
  }

  [[nodiscard]] bool is_dead(std::uint32_t index) const {
    return ((groups_[index / kGroup] >> (index % kGroup)) & 1U) != 0;
  }

  Vector<std::uint32_t> groups_;
  Vector<std::uint32_t> regions_;
};

}  // namespace parvi::particles
