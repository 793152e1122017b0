#include "ecs/query.hpp"

#include <gtest/gtest.h>

#include "ecs/driver.hpp"

namespace parvi::ecs {
namespace {

class QueryTest : public testing::Test {
 protected:
  void SetUp() override { world.spawn(kBlockIds + 200); }
  void TearDown() override { EXPECT_STREQ(world.fault(), ""); }

  Ids find(std::vector<Node> terms) { return world.run(world.query(std::move(terms))); }
  Node added(std::uint32_t component) { return leaf(Op::kAdded, component, world.track(Event::kAdded)); }
  Node removed(std::uint32_t component) {
    return leaf(Op::kRemoved, component, world.track(Event::kRemoved));
  }
  Node changed(std::uint32_t component) {
    return leaf(Op::kChanged, component, world.track(Event::kChanged));
  }

  Driver world;
  const std::uint32_t a = world.component();
  const std::uint32_t b = world.component();
  const std::uint32_t likes = world.component(relation_options());
};

TEST_F(QueryTest, CombinesTermsAcrossGroupsAndBlocksInAscendingOrder) {
  world.add(a, {8192, 127, 128, 1});
  world.add(b, {128, 8191});
  EXPECT_EQ(find({has(a), has(b)}), Ids{128});
  EXPECT_EQ(find({has(a), without(has(b))}), (Ids{1, 127, 8192}));
  EXPECT_EQ(find({either({has(a), has(b)})}), (Ids{1, 127, 128, 8191, 8192}));
  EXPECT_EQ(find({without(either({has(a), without(has(b))}))}), Ids{8191});
  EXPECT_EQ(find({either({})}), Ids{});
}

TEST_F(QueryTest, WithoutTermsFindsAllButTheDeadAndTheExcluded) {
  world.destroy({1});
  world.add(World::kExcluded, {2});
  EXPECT_EQ(find({}), ids_from(3, kBlockIds + 198));
}

TEST_F(QueryTest, StopsOnceItHasEnough) {
  world.add(a, {300, 5000});
  EXPECT_EQ(world->run(world.query({has(a)}), 1), 1U);
  EXPECT_EQ(world.listed(1), Ids{300});
}

TEST_F(QueryTest, APairMatchesNothingOnceItsTargetsIdIsReused) {
  world.link(likes, {8200, 3}, 7);
  Query& direct = world.query({leaf(Op::kPair, likes, 7)});
  Query& nested = world.query({either({leaf(Op::kPair, likes, 7)})});
  EXPECT_EQ(world.run(direct), (Ids{3, 8200}));
  EXPECT_EQ(world.run(nested), (Ids{3, 8200}));
  world.destroy({7});
  world.link(likes, {3}, world.spawn(1)[0]);
  EXPECT_EQ(world.run(direct), Ids{});
  EXPECT_EQ(world.run(nested), Ids{});
}

TEST_F(QueryTest, TheVersionMovesWithWhatCanChangeTheResultAlone) {
  const Query& anchored = world.query({where(likes, has(a))});
  const Query& open = world.query({without(has(a))});
  world.link(likes, {1}, 2);
  const auto versions = std::pair{anchored.version(), open.version()};
  world.add(b, {1});
  EXPECT_EQ(open.version(), versions.second);
  world.spawn(1);
  EXPECT_EQ(anchored.version(), versions.first);
  EXPECT_NE(open.version(), versions.second);
  world.link(likes, {1}, 3);
  EXPECT_NE(anchored.version(), versions.first);
}

TEST_F(QueryTest, EachTrackerReportsOnceWhatHappenedSinceItStarted) {
  world.add(a, {1});
  Query& early = world.query({added(a)});
  world.add(a, {8200, 3});
  world.remove(a, {3});
  Query& late = world.query({added(a)});
  world.add(a, {4});
  EXPECT_EQ(world.run(early), (Ids{4, 8200}));
  EXPECT_EQ(world.run(early), Ids{});
  EXPECT_EQ(world.run(late), Ids{4});
}

TEST_F(QueryTest, AnEventWaitsForOtherEventsButNotForOtherTerms) {
  Query& both = world.query({added(a), added(b)});
  Query& filtered = world.query({added(a), has(b)});
  world.add(a, {1});
  EXPECT_EQ(world.run(both), Ids{});
  EXPECT_EQ(world.run(filtered), Ids{});
  world.add(b, {1});
  EXPECT_EQ(world.run(both), Ids{1});
  EXPECT_EQ(world.run(filtered), Ids{});
}

TEST_F(QueryTest, ARemovalTakesBackAChange) {
  Query& query = world.query({changed(a)});
  world.add(a, {1, 2});
  for (const Id id : {1, 2, 3}) world->mark_changed(world[a], id);
  world.remove(a, {1});
  world.add(a, {1, 3});
  EXPECT_EQ(world.run(query), Ids{2});
}

TEST_F(QueryTest, RemovedReportsDestroyedEntitiesUnlessTheyWereExcluded) {
  Query& query = world.query({removed(a), without(has(b))});
  world.add(a, {1, 2, 3, 4});
  world.add(b, {1, 3});
  world.add(World::kExcluded, {2});
  world.destroy({1, 2});
  world.remove(a, {3, 4});
  EXPECT_EQ(world.run(query), (Ids{1, 4}));
  EXPECT_EQ(world.run(query), Ids{});
}

TEST_F(QueryTest, ADestroyedEntityIsHandedOverOnceBeforeItsIdIsReused) {
  Query& query = world.query({removed(a)});
  world.add(a, {1, 2});
  world.destroy({1});
  world.destroy({2});
  EXPECT_EQ(world->report_before_reuse(1), 1U);
  EXPECT_EQ(world.listed(2), (Ids{query.index(), 2}));
  EXPECT_EQ(world.spawn(1), Ids{2});
  EXPECT_EQ(world.run(query), Ids{1});
}

TEST_F(QueryTest, AnObserverHearsOfNetChangesAfterItBegan) {
  world.add(a, {1});
  const Id index = world.observed({has(a)}).index();
  world.add(a, {2, 8200});
  world.remove(a, {1, 2});
  EXPECT_EQ(world.transitions(), (Ids{index, 1, index, 8200 | kIdFlag}));
  EXPECT_EQ(world.transitions(), Ids{});
}

TEST_F(QueryTest, AnObserverOfAnOpenQueryHearsOfSpawnsAsTheWorldGrows) {
  const Id index = world.observed({without(has(a))}).index();
  const Id last = world.spawn(kBlockIds).back();
  EXPECT_EQ(world.transitions().size(), 2 * kBlockIds);
  world.destroy({last});
  EXPECT_EQ(world.transitions(), (Ids{index, last}));
}

TEST_F(QueryTest, AChangeToATargetReachesTheObserverThroughTwoPairs) {
  world.link(likes, {1}, 2);
  world.link(likes, {2}, 3);
  const Id index = world.observed({where(likes, where(likes, has(a)))}).index();
  world.add(a, {3});
  EXPECT_EQ(world.transitions(), (Ids{index, 1 | kIdFlag}));
  world.unlink(likes, {2}, 3);
  EXPECT_EQ(world.transitions(), (Ids{index, 1}));
}

TEST_F(QueryTest, AnObserverHearsOfEachChangeAndNotOfARun) {
  world.add(a, {1});
  Query& query = world.observed({changed(a)});
  for (int round = 0; round < 2; ++round) {
    world->mark_changed(world[a], 1);
    EXPECT_EQ(world.transitions(), (Ids{query.index(), 1 | kIdFlag}));
  }
  EXPECT_EQ(world.run(query), Ids{1});
  world.remove(a, {1});
  EXPECT_EQ(world.transitions(), Ids{});
}

TEST_F(QueryTest, ADroppedQueryLeavesNoTransitionsAndGivesUpItsIndex) {
  Query& query = world.observed({either({has(a), removed(a)})});
  const Id index = query.index();
  world.add(a, {1});
  world->unobserve(query);
  world->destroy_query(index);
  world.destroy({1});
  EXPECT_EQ(world.transitions(), Ids{});
  EXPECT_EQ(world->report_before_reuse(1), 0U);
  EXPECT_EQ(world.query({has(b)}).index(), index);
}

}  // namespace
}  // namespace parvi::ecs
