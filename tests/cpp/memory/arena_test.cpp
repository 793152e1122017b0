#include "memory/arena.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <set>
#include <vector>

namespace parvi {
namespace {

TEST(Arena, StaggeredBlocksStartAtDifferentPlacesInTheirPages) {
  constexpr std::size_t kBytes = 8192;
  Arena arena;
  {
    std::vector<Block> blocks;
    std::set<std::uintptr_t> places{0};
    for (std::size_t count = 1; count <= 16; ++count) {
      blocks.push_back(arena.allocate_staggered(kBytes));
      ASSERT_GE(blocks.back().size(), kBytes);
      places.insert(reinterpret_cast<std::uintptr_t>(blocks.back().data()) % 4096);
      ASSERT_EQ(places.size(), count + 1);
    }
  }
  EXPECT_EQ(arena.bytes_in_use(), 0U);
}

TEST(Arena, BlocksAreAlignedAndNeverOverlap) {
  Arena arena;
  std::mt19937 random(1);
  std::vector<std::pair<Block, std::byte>> live;
  for (int step = 0; step < 2000; ++step) {
    if (live.empty() || random() % 5 < 3) {
      Block block = arena.allocate(random() % 20000);
      ASSERT_TRUE(block);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block.data()) % Arena::kAlignment, 0U);
      const auto mark = static_cast<std::byte>(step);
      std::fill_n(block.data(), block.size(), mark);
      live.emplace_back(std::move(block), mark);
      continue;
    }
    std::swap(live[random() % live.size()], live.back());
    const auto& [block, mark] = live.back();
    ASSERT_EQ(static_cast<std::size_t>(std::count(block.data(), block.data() + block.size(), mark)),
              block.size());
    live.pop_back();
  }
  live.clear();
  EXPECT_EQ(arena.bytes_in_use(), 0U);
}

TEST(Arena, NeighboursMergeWhenReleased) {
  Arena arena;
  Block first = arena.allocate(1024);
  Block second = arena.allocate(1024);
  Block third = arena.allocate(1024);
  const Block fence = arena.allocate(64);
  std::byte* start = first.data();
  first = {};
  third = {};
  second = {};
  EXPECT_EQ(arena.allocate(3072).data(), start);
}

TEST(Arena, WritingToAReleasedBlockLeavesTheFreeListWhole) {
  Arena arena;
  Block block = arena.allocate(4096);
  std::byte* stale = block.data();
  block = {};
  std::fill_n(stale, 4096, std::byte{0xff});
  EXPECT_EQ(arena.allocate(4096).data(), stale);
}

TEST(Arena, RefusesWhatCannotFitInTheMemory) {
  Arena arena;
  EXPECT_FALSE(arena.allocate(std::uint64_t{1} << 40U));
  EXPECT_EQ(arena.bytes_in_use(), 0U);
}

}  // namespace
}  // namespace parvi
