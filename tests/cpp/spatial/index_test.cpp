#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "ecs/driver.hpp"
#include "spatial/cursor.hpp"
#include "spatial/pairs.hpp"
#include "spatial/search.hpp"

namespace parvi::spatial {
namespace {

using ecs::Ids;

enum class Shape : std::uint8_t { kUniform, kLattice, kFarClusters, kOnePoint, kEveryMagnitude };

// A world whose entities have x, y, z and a radius.
class Rig {
 public:
  static constexpr std::uint32_t kBody = 1;

  Rig(std::uint32_t count, Shape shape, std::uint32_t dimensions, bool has_radii)
      : dimensions_(dimensions), has_radii_(has_radii) {
    std::array<std::byte, 20> defaults{};
    for (std::size_t at = 0; at < defaults.size(); at += 5) defaults[at] = std::byte{4};
    EXPECT_TRUE(world->create_component({}, defaults));
    ids = world.spawn(count);
    world.add(kBody, ids);
    for (const Id id : ids) {
      const float offset = shape == Shape::kFarClusters ? static_cast<float>(random() % 3) * 2e6F : 0;
      for (std::uint32_t axis = 0; axis < 3; ++axis) column(axis)[id] = offset + coordinate(shape);
      column(3)[id] = random() % 100 == 0 ? 1e3F : static_cast<float>(random() % 3) / 2;
    }
    query = &world.query({ecs::has(kBody)});
    std::vector<Field> fields;
    fields.reserve(dimensions + 1);
    for (std::uint32_t axis = 0; axis < dimensions; ++axis)
      fields.push_back({kBody, axis, Scalar::kF32, 0, 4});
    if (has_radii) fields.push_back({kBody, 3, Scalar::kF32, 0, 4});
    index.reset(heap_new<Index>(*world.operator->(), dimensions, fields));
  }

  float* column(std::uint32_t which) { return reinterpret_cast<float*>(world[kBody].columns.data(which)); }

  Sphere sphere(Id id) {
    return {{column(0)[id], column(1)[id], dimensions_ == 3 ? column(2)[id] : 0.0},
            has_radii_ ? column(3)[id] : 0.0};
  }

  Ids touching(const Sphere& probe) {
    Ids found;
    std::ranges::copy_if(ids, std::back_inserter(found), [&](Id id) { return overlap(probe, sphere(id)); });
    return found;
  }

  Ids by_distance(Ids some, const Point& from) {
    std::ranges::stable_sort(some, {}, [&](Id id) {
      return gap_squared(distance_squared(from, sphere(id).centre), sphere(id).radius);
    });
    return some;
  }

  void destroy_every(std::uint32_t nth) {
    Ids dead;
    std::ranges::copy_if(ids, std::back_inserter(dead), [nth](Id id) { return id % nth == 0; });
    world.destroy(dead);
    std::erase_if(ids, [nth](Id id) { return id % nth == 0; });
    world.spawn(dead.size() / 2);
  }

  std::minstd_rand random{7};
  ecs::Driver world;
  Ids ids;
  ecs::Query* query;
  Owned<Index> index;

 private:
  float coordinate(Shape shape) {
    if (shape == Shape::kOnePoint) return 3;
    if (shape == Shape::kLattice) return static_cast<float>(random() % 16);
    if (shape != Shape::kEveryMagnitude) return static_cast<float>(random() % 30'000) / 1000;
    return std::ldexp(random() % 2 == 0 ? 1.0F : -1.0F, static_cast<int>(random() % 270) - 143);
  }

  std::uint32_t dimensions_;
  bool has_radii_;
};

bool is_accepted(Id id, std::uint32_t lane) { return id % (1 + (lane * lane * 5)) == 0; }

// Steps a cursor as compiled code does, and returns what each lane met.
std::array<Ids, kLanes> drive(Cursor& cursor, Step first, Step next) {
  std::array<Ids, kLanes> met;
  Exchange& exchange = cursor.exchange;
  for (std::uint32_t size = cursor.step(first); size != 0;
       size = exchange.has_more != 0 ? cursor.step(next) : 0) {
    for (std::uint32_t i = 0; i < size; ++i) {
      exchange.accepted[i] = 0;
      for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
        if (((exchange.batch.entries[i] >> lane) & 1U) != 0) met[lane].push_back(exchange.batch.ids[i]);
        if (is_accepted(exchange.batch.ids[i], lane)) exchange.accepted[i] |= 1U << lane;
      }
    }
  }
  return met;
}

class SpatialTest : public testing::TestWithParam<std::tuple<Shape, std::uint32_t, bool>> {
 protected:
  SpatialTest() : rig(701, std::get<0>(GetParam()), std::get<1>(GetParam()), std::get<2>(GetParam())) {
    EXPECT_TRUE(rig.index->update(*rig.query));
    rig.destroy_every(9);
  }

  double radius() { return std::array{0.0, 1.0, 2.0, 2.0, 2.1, 5.0, 1e25, HUGE_VAL}[rig.random() % 8]; }

  Rig rig;
};

TEST_P(SpatialTest, SearchesAgreeWithBruteForce) {
  for (int question = 0; question < 30; ++question) {
    const Sphere probe{rig.sphere(rig.ids[rig.random() % rig.ids.size()]).centre, radius()};
    const Ids wanted = rig.touching(probe);
    EXPECT_EQ(rig.world.listed(list_within(*rig.index, probe).value_or(0)), wanted);

    Ids nearest = rig.by_distance(wanted, probe.centre);
    nearest.resize(std::min<std::size_t>(nearest.size(), 1 + (question * 3)));
    EXPECT_EQ(rig.world.listed(list_nearest(*rig.index, probe, 1 + (question * 3)).value_or(0)), nearest);
    EXPECT_EQ(cast_ray(*rig.index, probe.centre, {1, 2, 0}, 0).value_or(Ranked{}).id, nearest[0]);
  }
  constexpr double kFar = HUGE_VAL;
  EXPECT_EQ(rig.world.listed(list_in_box(*rig.index, {-kFar, -kFar, -kFar}, {kFar, kFar, kFar}).value_or(0)),
            rig.ids);
}

TEST_P(SpatialTest, PairsAgreeWithBruteForce) {
  Ids wanted;
  for (const Id a : rig.ids) {
    for (const Id b : rig.touching(rig.sphere(a))) {
      if (a < b) wanted.insert(wanted.end(), {a, b});
    }
  }
  Overlaps overlaps;
  ASSERT_EQ(overlaps.find(*rig.index, *rig.index), Overlaps::Outcome::kFound);
  Ids found;
  for (const auto [a, b] : overlaps.pairs()) found.insert(found.end(), {a, b});
  EXPECT_TRUE(found == wanted);
}

TEST_P(SpatialTest, EachLaneOfACursorGetsTheAnswerOfASingleSearch) {
  const Tree& tree = rig.index->tree();
  rig.index->sweep();
  const auto cursor = std::make_unique<Cursor>(tree);
  Probes& probes = cursor->exchange.probes;
  for (Slot first = 0; first + kLanes <= tree.count; first += kLanes) {
    // Mostly in the tree's order. An empty slot gives an infinite centre, which must find nothing.
    const bool is_scattered = rig.random() % 8 == 0;
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      const Point centre = tree.sphere(is_scattered ? rig.random() % tree.count : first + lane).centre;
      for (std::uint32_t axis = 0; axis < 3; ++axis) probes.centre[axis][lane] = centre[axis];
      if (rig.random() % 16 == 0) probes.centre[0][lane] += 0.1;
      probes.radius[lane] = rig.random() % 8 == 0 ? radius() : 2;
    }
    cursor->exchange.lanes = rig.random() % 4 == 0 ? rig.random() % 16 : kAllLanes;
    const auto met = drive(*cursor, Step::kFirstWithin, Step::kNextWithin);
    drive(*cursor, Step::kFirstNearest, Step::kNextNearest);
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      const Sphere probe{centre_of(probes, lane), probes.radius[lane]};
      const bool asks = ((cursor->exchange.lanes >> lane) & 1U) != 0 && std::isfinite(probe.centre[0]);
      Ids wanted = asks ? rig.world.listed(list_in_slot_order(*rig.index, probe)) : Ids{};
      ASSERT_EQ(met[lane], wanted);
      std::erase_if(wanted, [lane](Id id) { return !is_accepted(id, lane); });
      std::ranges::sort(wanted);
      ASSERT_EQ(cursor->exchange.nearest[lane],
                wanted.empty() ? ecs::kNoId : rig.by_distance(wanted, probe.centre)[0]);
    }
  }
}

TEST_P(SpatialTest, TheNearestOfAllIsThatOfASingleSearch) {
  const Tree& tree = rig.index->tree();
  rig.index->sweep();
  const auto cursor = std::make_unique<Cursor>(tree);
  Exchange& exchange = cursor->exchange;
  std::uint32_t without_batch = 0;
  // From among the entities, from their edge, and from where most ranges reach none.
  for (const float away : {0.0F, 0.3F, 12.0F, 35.0F}) {
    for (Slot first = 0; first + kLanes <= tree.count; first += kLanes) {
      const bool is_scattered = rig.random() % 32 == 0;
      for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
        const Point centre = tree.sphere(is_scattered ? rig.random() % tree.count : first + lane).centre;
        for (std::uint32_t axis = 0; axis < 3; ++axis) exchange.probes.centre[axis][lane] = centre[axis];
        exchange.probes.centre[0][lane] = static_cast<float>(centre[0]) + away;
        exchange.probes.radius[lane] = rig.random() % 8 == 0 ? radius() : 6;
      }
      exchange.lanes = rig.random() % 4 == 0 ? rig.random() % 16 : kAllLanes;
      exchange.accepted.fill(kAllLanes);
      std::uint32_t size = cursor->step(Step::kFirstNearestOfAll);
      without_batch += size == 0 ? 1 : 0;
      while (size != 0) size = cursor->step(Step::kNextNearest);
      for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
        const Sphere probe{centre_of(exchange.probes, lane), exchange.probes.radius[lane]};
        const bool asks = ((exchange.lanes >> lane) & 1U) != 0 && std::isfinite(probe.centre[0]);
        const Ids wanted = asks ? rig.world.listed(list_nearest(*rig.index, probe, 1).value_or(0)) : Ids{};
        ASSERT_EQ(exchange.nearest[lane], wanted.empty() ? ecs::kNoId : wanted[0]);
      }
    }
  }
  // Ties and huge spheres need batches, but scattered points must get by without.
  if (std::get<0>(GetParam()) == Shape::kUniform && !tree.has_radii) {
    EXPECT_GT(without_batch, tree.count / 2);
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, SpatialTest,
                         testing::Combine(testing::Values(Shape::kUniform, Shape::kLattice,
                                                          Shape::kFarClusters, Shape::kOnePoint,
                                                          Shape::kEveryMagnitude),
                                          testing::Values(2U, 3U), testing::Bool()));

TEST(Spatial, SlotsFollowACurveThatNeverJumps) {
  // In three dimensions this lattice takes two rounds of sorting.
  for (const std::uint32_t dimensions : {2U, 3U}) {
    const std::uint32_t cells = 1U << (6 * dimensions);
    Rig rig(cells, Shape::kOnePoint, dimensions, false);
    for (const Id id : rig.ids) {
      for (std::uint32_t axis = 0; axis < 3; ++axis)
        rig.column(axis)[id] = static_cast<float>((id >> (6 * axis)) % 64);
    }
    ASSERT_TRUE(rig.index->update(*rig.query));
    const Tree& tree = rig.index->tree();
    double longest = 0;
    for (Slot slot = 1; slot < cells; ++slot) {
      longest = std::max(longest, distance_squared(tree.sphere(slot - 1).centre, tree.sphere(slot).centre));
    }
    // The entities of one cell, two wide, are in no order.
    EXPECT_LE(longest, 9 + dimensions - 1);
  }
}

TEST(Spatial, ForgetsTheDeadBeforeGenerationsComeAgain) {
  Rig rig(3, Shape::kOnePoint, 2, false);
  ASSERT_TRUE(rig.index->update(*rig.query));
  rig.world.destroy({3});
  rig.world->rewrite_ids(Ids{0, 0, 0}, {}, {});
  EXPECT_EQ(rig.world.spawn(1), Ids{3});
  EXPECT_EQ(rig.world.listed(list_in_slot_order(*rig.index, {{}, 9})), (Ids{1, 2}));
  rig.world->reset();
  rig.world.spawn(3);
  EXPECT_EQ(list_in_slot_order(*rig.index, {{}, 9}), 0U);
}

TEST(Spatial, IsEmptyAndLeaksNothingWhereverMemoryRunsOut) {
  const long blocks = live_heap_blocks();
  long allowed = 0;
  for (bool is_done = false; !is_done; ++allowed) {
    Rig rig(300, Shape::kFarClusters, 3, true);
    Overlaps overlaps;
    limit_allocations(allowed);
    const bool is_updated = rig.index->update(*rig.query);
    const ecs::Count count = list_within(*rig.index, {{}, 1e9});
    is_done = overlaps.find(*rig.index, *rig.index) == Overlaps::Outcome::kFound;
    limit_allocations(-1);
    EXPECT_EQ(count.value_or(300), is_updated ? 300U : 0U);
  }
  EXPECT_GT(allowed, 8);
  EXPECT_EQ(live_heap_blocks(), blocks);
}

}  // namespace
}  // namespace parvi::spatial
