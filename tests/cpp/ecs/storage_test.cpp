#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <random>

#include "ecs/columns.hpp"
#include "ecs/driver.hpp"
#include "ecs/pairs.hpp"

namespace parvi::ecs {
namespace {

Ids targets_of(const Pairs& pairs, Id source) {
  Ids ids;
  pairs.for_each_target(source, [&ids](Id id) { ids.push_back(id); });
  return ids;
}

Ids sources_of(const Pairs& pairs, Id target) {
  Ids ids;
  pairs.for_each_source(target, [&ids](Id id) { ids.push_back(id); });
  std::ranges::sort(ids);
  return ids;
}

TEST(Pairs, FindsNothingBeforeTheFirstPairOrAfterAReset) {
  Pairs pairs;
  EXPECT_EQ(pairs.find(1, 2), kNoPair);
  ASSERT_TRUE(pairs.reserve(1, 2));
  EXPECT_NE(pairs.insert(1, 2), kNoPair);
  pairs.reset();
  EXPECT_EQ(pairs.find(1, 2), kNoPair);
  EXPECT_EQ(pairs.first_to(2), kNoPair);
  EXPECT_TRUE(pairs.is_consistent());
}

TEST(Pairs, TheLastTargetTakesThePlaceOfAnErasedOne) {
  Pairs pairs;
  ASSERT_TRUE(pairs.reserve(5, 9));
  for (const Id target : {1, 2, 3, 4, 5}) pairs.insert(9, target);
  pairs.erase(pairs.find(9, 2));
  EXPECT_EQ(targets_of(pairs, 9), (Ids{1, 5, 3, 4}));
  pairs.erase(pairs.find(9, 1));
  EXPECT_EQ(targets_of(pairs, 9), (Ids{4, 5, 3}));
  EXPECT_EQ(pairs.find_target(9, [](Id target) { return target % 2 == 1; }), 5U);
  EXPECT_EQ(pairs.find_target(9, [](Id target) { return target > 5; }), kNoId);
}

TEST(Pairs, RefusesMorePairsThanItCanNumber) {
  Pairs pairs;
  EXPECT_FALSE(pairs.reserve(std::uint64_t{1} << 32U, 1));
  EXPECT_TRUE(pairs.is_consistent());
}

TEST(Pairs, AgreesWithListsAndKeepsEachPairInItsSlot) {
  constexpr Id kIds = 20;
  std::mt19937 random(1);
  Pairs pairs;
  std::map<std::pair<Id, Id>, PairSlot> slots;
  std::vector<Ids> targets(kIds);
  for (int step = 0; step < 3000; ++step) {
    const Id source = random() % kIds;
    const Id target = random() % kIds;
    PairSlot& slot = slots[{source, target}];
    ASSERT_EQ(pairs.find(source, target), slot);
    if (slot == kNoPair) {
      ASSERT_TRUE(pairs.reserve(1, std::max(source, target)));
      slot = pairs.insert(source, target);
      ASSERT_LE(slot, kIds * kIds) << "erased slots are not reused";
      targets[source].push_back(target);
    } else {
      pairs.erase(std::exchange(slot, kNoPair));
      *std::ranges::find(targets[source], target) = targets[source].back();
      targets[source].pop_back();
    }
    Ids sources = ids_from(0, kIds);
    std::erase_if(sources, [&](Id id) { return slots[{id, target}] == kNoPair; });
    ASSERT_EQ(targets_of(pairs, source), targets[source]);
    ASSERT_EQ(sources_of(pairs, target), sources);
    ASSERT_TRUE(pairs.is_consistent());
  }
}

// Every size with a path of its own, and some without.
constexpr std::array<std::size_t, 6> kRowSizes{1, 2, 4, 8, 12, Columns::kMaxRowBytes};
constexpr std::uint8_t kDefault = 10;

// A row's bytes count up from its mark.
std::vector<std::byte> row(std::size_t size, std::uint8_t mark) {
  std::vector<std::byte> bytes(size);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(mark++);
  return bytes;
}

Columns of_every_size(std::uint32_t capacity) {
  Columns columns(capacity);
  for (const std::size_t size : kRowSizes) EXPECT_TRUE(columns.add(row(size, kDefault)));
  return columns;
}

void write(Columns& columns, Id id, std::uint8_t mark) {
  for (std::uint32_t i = 0; i < kRowSizes.size(); ++i) {
    std::ranges::copy(row(kRowSizes[i], mark), columns.data(i) + (id * kRowSizes[i]));
  }
}

// The ids whose rows have this mark in every column.
Ids marked(const Columns& columns, std::uint8_t mark) {
  Ids ids = ids_from(0, columns.capacity());
  for (std::uint32_t i = 0; i < kRowSizes.size(); ++i) {
    const std::size_t size = kRowSizes[i];
    std::erase_if(ids, [&](Id id) {
      return std::memcmp(columns.data(i) + (id * size), row(size, mark).data(), size) != 0;
    });
  }
  return ids;
}

TEST(Columns, GrowthDoublesKeepsRowsAndFillsTheRestWithDefaults) {
  Columns columns = of_every_size(3);
  write(columns, 0, 99);
  ASSERT_TRUE(columns.reserve(2));
  EXPECT_EQ(columns.capacity(), 3U);
  ASSERT_TRUE(columns.reserve(12));
  EXPECT_EQ(marked(columns, 99), Ids{0});
  EXPECT_EQ(marked(columns, kDefault), ids_from(1, 23));
}

TEST(Columns, AWriteToAReplacedBlockReachesNoOtherColumn) {
  Columns columns = of_every_size(1);
  std::byte* stale = columns.data(0);
  ASSERT_TRUE(columns.reserve(1));
  const Columns later = of_every_size(1);
  *stale = std::byte{99};
  EXPECT_EQ(marked(columns, kDefault), (Ids{0, 1}));
  EXPECT_EQ(marked(later, kDefault), Ids{0});
}

TEST(Columns, SpreadsTheFirstRowToTheListedIdsAlone) {
  Columns columns = of_every_size(6);
  write(columns, 3, 99);
  columns.spread_row({});
  columns.spread_row(Ids{3, 5, 0});
  EXPECT_EQ(marked(columns, 99), (Ids{0, 3, 5}));
  EXPECT_EQ(marked(columns, kDefault), (Ids{1, 2, 4}));
  columns.fill_with_defaults();
  EXPECT_EQ(marked(columns, kDefault), ids_from(0, 6));
}

TEST(Columns, NoColumnMovesIfTheLastCannot) {
  Columns columns = of_every_size(2);
  const std::byte* first = columns.data(0);
  const std::size_t bytes = Arena::shared().bytes_in_use();
  limit_allocations(kRowSizes.size());
  EXPECT_FALSE(columns.reserve(2));
  limit_allocations(-1);
  EXPECT_EQ(columns.data(0), first);
  EXPECT_EQ(marked(columns, kDefault), (Ids{0, 1}));
  EXPECT_EQ(Arena::shared().bytes_in_use(), bytes);
}

}  // namespace
}  // namespace parvi::ecs
