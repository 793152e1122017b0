#include "memory/vector.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace parvi {
namespace {

std::vector<int> contents(const Vector<int>& vector) { return {vector.begin(), vector.end()}; }

TEST(Vector, InsertAndEraseKeepTheOrder) {
  Vector<int> vector;
  ASSERT_TRUE(vector.resize(2, 7) && vector.push(9) && vector.reserve(4));
  vector.insert_reserved(1, 8);
  vector.erase(2);
  EXPECT_EQ(contents(vector), (std::vector<int>{7, 8, 9}));
}

TEST(Vector, FailedGrowthChangesNothing) {
  Vector<int> vector;
  ASSERT_TRUE(vector.push(1));
  limit_allocations(0);
  const bool grew = vector.resize(1000);
  limit_allocations(-1);
  EXPECT_FALSE(grew);
  EXPECT_FALSE(vector.reserve(std::size_t{1} << 30U));
  EXPECT_EQ(contents(vector), std::vector<int>{1});
}

TEST(Vector, ReleasesNestedElements) {
  const long before = live_heap_blocks();
  {
    Vector<Vector<int>> rows;
    for (int i = 0; i < 100; ++i) ASSERT_TRUE(rows.push({}) && rows.back().push(i));
    EXPECT_EQ(rows[42][0], 42);
  }
  EXPECT_EQ(live_heap_blocks(), before);
}

}  // namespace
}  // namespace parvi
