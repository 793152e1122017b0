#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "ecs/driver.hpp"
#include "scene/cull.hpp"
#include "scene/depth_sort.hpp"
#include "scene/pack.hpp"
#include "scene/transforms.hpp"

namespace parvi::scene {
namespace {

using ecs::Id;
using ecs::Ids;
using ecs::kNoId;

class SceneTest : public testing::Test {
 protected:
  static constexpr std::uint32_t kCount = 40'003;

  std::uint32_t with_columns(std::initializer_list<std::uint8_t> row_bytes) {
    std::vector<std::byte> rows;
    for (const std::uint8_t bytes : row_bytes) {
      rows.push_back(std::byte{bytes});
      rows.resize(rows.size() + bytes);
    }
    return world->create_component({}, rows).value_or(0);
  }

  std::span<float> column(std::uint32_t component, std::uint32_t index, std::size_t width) {
    return {reinterpret_cast<float*>(world[component].columns.data(index)), (kCount + 1) * width};
  }

  // A chain, a bush and small trees, whose ids are in no order. Some lack a transform, or both components.
  void SetUp() override {
    Ids shuffled = world.spawn(kCount);
    std::ranges::shuffle(shuffled, random);
    world.add(transform, shuffled);
    world.add(matrix, shuffled);
    for (std::uint32_t i = 1; i < kCount; ++i) {
      const std::uint32_t reach = i < 5000 ? 1 : (i < 20'000 ? i : i % 10);
      if (reach != 0) world.link(child_of, {shuffled[i]}, shuffled[i - 1 - (random() % reach)]);
      if (i > 5000 && i % 13 == 0) world.remove(transform, {shuffled[i]});
      if (i > 5000 && i % 26 == 0) world.remove(matrix, {shuffled[i]});
    }
  }

  void randomise(std::span<float> values, float reach) {
    std::uniform_real_distribution<float> any(-reach, reach);
    for (float& value : values) value = any(random);
  }

  std::optional<Id> build(TransformOrder& order) {
    return order.build(world[transform].members, world[matrix].members, world[child_of], kCount + 1);
  }

  // Those that need a place in the order.
  Ids children() {
    Ids ids = ecs::ids_in(world[transform].members);
    std::erase_if(ids, [&](Id id) { return world[child_of].pairs.first_from(id) == ecs::kNoPair; });
    return ids;
  }

  // Checks each link against a walk up the relation, and marks it as done.
  void expect_ready(std::span<const Link> links, std::vector<bool>& done) {
    const auto target_of = [&](Id id) {
      return world[child_of].pairs.find_target(id, [](Id) { return true; });
    };
    for (const auto [id, parent] : links) {
      Id expected = target_of(id);
      while (expected != kNoId && !world[matrix].members.test(expected)) expected = target_of(expected);
      ASSERT_EQ(parent, expected);
      ASSERT_TRUE(parent == kNoId || done[parent] || !world[transform].members.test(parent) ||
                  target_of(parent) == kNoId);
      ASSERT_FALSE(done[id]);
      done[id] = true;
    }
  }

  ecs::Driver world;
  const std::uint32_t transform = with_columns({12, 16, 12});
  const std::uint32_t matrix = with_columns({64});
  const std::uint32_t child_of = world.component(ecs::relation_options(true));
  std::mt19937 random{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  ThreadPool pool;
};

TEST_F(SceneTest, EachBlockNeedsOnlyTheTrunkAndItself) {
  TransformOrder order;
  ASSERT_EQ(build(order), kNoId);
  std::vector<bool> unsplit(kCount + 1);
  expect_ready(order.trunk(), unsplit);
  EXPECT_EQ(order.trunk().size(), children().size());

  order.split();
  EXPECT_GT(order.block_count(), 4U);
  std::vector<bool> trunk(kCount + 1);
  expect_ready(order.trunk(), trunk);
  Ids all;
  for (const Link link : order.trunk()) all.push_back(link.id);
  for (std::uint32_t block = 0; block < order.block_count(); ++block) {
    std::vector<bool> done = trunk;
    expect_ready(order.block(block), done);
    for (const Link link : order.block(block)) all.push_back(link.id);
  }
  std::ranges::sort(all);
  EXPECT_EQ(all, children());
}

TEST_F(SceneTest, MatricesAreTheSameOnThreadsAndAfterMemoryRanOut) {
  for (std::uint32_t i = 0; i < 3; ++i) randomise(column(transform, i, i == 1 ? 4 : 3), 0.5F);
  const std::span<float> matrices = column(matrix, 0, 16);
  randomise(matrices, 1);
  const std::vector<float> before(matrices.begin(), matrices.end());
  ASSERT_EQ(Transforms(*world.operator->(), transform, matrix, child_of).update(pool, 1), kNoId);
  const std::vector<float> expected(matrices.begin(), matrices.end());
  EXPECT_NE(expected, before);

  Transforms transforms(*world.operator->(), transform, matrix, child_of);
  for (long allowed = 0; allowed < 12; ++allowed) {
    std::ranges::copy(before, matrices.begin());
    limit_allocations(allowed % 3);
    const bool is_done = transforms.update(pool, 4).has_value();
    limit_allocations(-1);
    ASSERT_TRUE(std::ranges::equal(matrices, is_done ? expected : before));
  }
  for (int run = 0; run < 3; ++run) {
    std::ranges::copy(before, matrices.begin());
    ASSERT_EQ(transforms.update(pool, 4), kNoId);
    ASSERT_TRUE(std::ranges::equal(matrices, expected));
  }
}

TEST_F(SceneTest, CullsSortsAndPacksAsPlainLoopsDo) {
  const std::span<float> matrices = column(matrix, 0, 16);
  // Whole numbers, so that both ways compute exactly.
  for (Id id = 0; id <= kCount; ++id) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      matrices[(id * 16) + (axis * 5)] = static_cast<float>(id % 4);
      matrices[(id * 16) + 12 + axis] = static_cast<float>(random() % 60) - 30;
    }
  }
  const Sphere sphere{.center = {2, 0, -1}, .radius = 1.5F};
  const auto center = [&](Id id, std::size_t axis) {
    return matrices[(id * 16) + 12 + axis] + (sphere.center[axis] * static_cast<float>(id % 4));
  };
  const auto cube = [](float x) {
    return Frustum{
        {{1, 0, 0, 9 - x}, {-1, 0, 0, 9 + x}, {0, 1, 0, 9}, {0, -1, 0, 9}, {0, 0, 1, 9}, {0, 0, -1, 9}}};
  };
  Ids ids = ecs::ids_from(1, kCount);
  Ids expected = ids;
  std::erase_if(expected, [&](Id id) {
    const float off_x = std::abs(std::abs(center(id, 0)) - 20);
    return std::max({off_x, std::abs(center(id, 1)), std::abs(center(id, 2))}) >
           9 + (1.5F * static_cast<float>(id % 4));
  });
  ids.resize(cull(matrices.data(), sphere, std::array{cube(-20), cube(20)}, ids, pool, 4));
  ASSERT_EQ(ids, expected);

  ids = expected = ecs::ids_from(1, kCount);
  std::vector<std::uint32_t> spare(ids.size() * kSortSpareWords);
  sort_back_to_front(matrices.data(), sphere.center, {0, 0, -1}, ids, spare.data());
  std::ranges::stable_sort(expected, {}, [&](Id id) { return center(id, 2); });
  ASSERT_EQ(ids, expected);

  std::vector<float> packed(ids.size() * 16);
  pack_rows(matrices.data(), 16, ids, packed.data(), pool, 4);
  const float fallback = 99;
  const FieldSource field{.rows = world[matrix].columns.data(0),
                          .type = ElementType::kF32,
                          .width = 1,
                          .members = &world[transform].members,
                          .fallback = &fallback};
  pack_field(field, ids, packed.data() + 1, 16, pool, 4);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ASSERT_EQ(packed[(i * 16) + 14], matrices[(ids[i] * 16) + 14]);
    ASSERT_EQ(packed[(i * 16) + 1], world[transform].members.test(ids[i]) ? matrices[ids[i]] : fallback);
  }
}

}  // namespace
}  // namespace parvi::scene
