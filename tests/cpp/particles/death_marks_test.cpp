#include "particles/death_marks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace parvi::particles {
namespace {

struct Outcome {
  std::vector<std::uint32_t> survivors;
  std::size_t moves = 0;
};

Outcome compact(const std::vector<bool>& dead) {
  const auto count = static_cast<std::uint32_t>(dead.size());
  DeathMarks marks;
  EXPECT_TRUE(marks.resize(count));
  for (std::uint32_t begin = 0; begin < count; begin += DeathMarks::kRegion) {
    marks.fill_region(begin, std::min(begin + DeathMarks::kRegion, count), [&](std::uint32_t first) {
      std::uint32_t word = 0;
      for (std::uint32_t i = first; i < std::min(first + DeathMarks::kGroup, count); ++i) {
        word |= static_cast<std::uint32_t>(dead[i]) << (i - first);
      }
      return word;
    });
  }
  Outcome outcome{.survivors = std::vector<std::uint32_t>(count)};
  std::iota(outcome.survivors.begin(), outcome.survivors.end(), 0);
  outcome.survivors.resize(marks.compact(count, [&](Moves moves) {
    for (const Move move : moves) outcome.survivors[move.to] = outcome.survivors[move.from];
    outcome.moves += moves.size();
  }));
  return outcome;
}

std::vector<std::uint32_t> swap_remove(const std::vector<bool>& dead) {
  std::vector<std::uint32_t> slots(dead.size());
  std::iota(slots.begin(), slots.end(), 0);
  for (std::size_t i = 0; i < slots.size();) {
    if (dead[slots[i]]) {
      slots[i] = slots.back();
      slots.pop_back();
    } else {
      ++i;
    }
  }
  return slots;
}

TEST(DeathMarks, EveryPatternOfUpToTenMatchesSwapRemoval) {
  for (std::uint32_t count = 0; count <= 10; ++count) {
    for (std::uint32_t pattern = 0; pattern < (1U << count); ++pattern) {
      std::vector<bool> dead(count);
      for (std::uint32_t i = 0; i < count; ++i) dead[i] = ((pattern >> i) & 1U) != 0;
      ASSERT_EQ(compact(dead).survivors, swap_remove(dead)) << count << " " << pattern;
    }
  }
}

TEST(DeathMarks, RunsAcrossGroupsAndRegionsMatchSwapRemoval) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    std::vector<bool> dead;
    const std::uint32_t longest = 1U << (random() % 12);
    for (std::size_t runs = random() % 12; runs > 0; --runs) {
      dead.resize(dead.size() + 1 + (random() % longest), random() % 2 == 0);
    }
    ASSERT_EQ(compact(dead).survivors, swap_remove(dead)) << round;
  }
}

TEST(DeathMarks, OnlyAHoleAmongTheSurvivorsCostsAMove) {
  std::vector<bool> dead(200'000);
  EXPECT_EQ(compact(dead).moves, 0U);
  dead[7] = dead[100'000] = true;
  std::fill(dead.end() - 5000, dead.end(), true);
  EXPECT_EQ(compact(dead).moves, 2U);
}

}  // namespace
}  // namespace parvi::particles
