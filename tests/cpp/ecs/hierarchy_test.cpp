#include "ecs/hierarchy.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "ecs/driver.hpp"

namespace parvi::ecs {
namespace {

class HierarchyTest : public testing::Test {
 protected:
  static constexpr std::uint32_t kCount = 100'000;

  void SetUp() override { world.spawn(kCount); }

  std::optional<Id> sort(Ids& ids) {
    return sort_by_depth(world[needs].pairs, ids, world->entities().extent());
  }
  Ids sorted(Ids ids) {
    EXPECT_EQ(sort(ids), kNoId);
    return ids;
  }

  Driver world;
  const std::uint32_t needs = world.component(relation_options());
};

TEST_F(HierarchyTest, KeepsTheGivenOrderWithinADepth) {
  EXPECT_EQ(sorted({}), Ids{});
  EXPECT_EQ(sorted({3, kCount, 1}), (Ids{3, kCount, 1}));
  world.link(needs, {1, 2}, 4);
  EXPECT_EQ(sorted({2, 1, 4, kCount, 3}), (Ids{4, kCount, 3, 2, 1}));
}

TEST_F(HierarchyTest, CountsAncestorsThatAreNotListed) {
  world.link(needs, {1}, 9);
  world.link(needs, {2, 9}, 3);
  EXPECT_EQ(sorted({1, 2}), (Ids{2, 1}));
}

TEST_F(HierarchyTest, WalksAChainDeeperThanTheStack) {
  for (Id id = kCount; id > 1; --id) world.link(needs, {id - 1}, id);
  Ids reversed = ids_from(1, kCount);
  std::ranges::reverse(reversed);
  EXPECT_EQ(sorted(ids_from(1, kCount)), reversed);
}

TEST_F(HierarchyTest, NamesAnIdOnACycleAndLeavesTheListAlone) {
  world.link(needs, {1, 3}, 2);
  world.link(needs, {2}, 3);
  world.link(needs, {4}, 5);
  world.link(needs, {6}, 6);
  Ids ids{4, 5, 1};
  EXPECT_EQ(sort(ids), 2U);
  EXPECT_EQ(ids, (Ids{4, 5, 1}));
  Ids own_target{6};
  EXPECT_EQ(sort(own_target), 6U);
  EXPECT_EQ(sorted({4, 5}), (Ids{5, 4}));
}

// There are far too many paths here to walk each one.
TEST_F(HierarchyTest, GoesByTheLongestPathInARandomGraph) {
  constexpr std::uint32_t kNodes = 2000;
  std::mt19937 random(1);
  Ids order = ids_from(1, kNodes);
  std::ranges::shuffle(order, random);
  Ids depths(kNodes + 1);
  for (std::uint32_t i = 1; i < kNodes; ++i) {
    for (auto links = random() % 5; links > 0; --links) {
      const Id target = order[i - 1 - (random() % std::min(i, 20U))];
      world.link(needs, {order[i]}, target);
      depths[order[i]] = std::max(depths[order[i]], depths[target] + 1);
    }
  }
  Ids expected = ids_from(1, kNodes);
  std::ranges::sort(expected, {}, [&](Id id) { return std::pair(depths[id], id); });
  EXPECT_EQ(sorted(ids_from(1, kNodes)), expected);
}

}  // namespace
}  // namespace parvi::ecs
