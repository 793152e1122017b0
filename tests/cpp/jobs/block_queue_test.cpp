#include "jobs/block_queue.hpp"

#include <gtest/gtest.h>

namespace parvi {
namespace {

TEST(BlockQueue, TheOwnerAndWorkersMeetInTheMiddle) {
  BlockQueue queue;
  EXPECT_FALSE(queue.claim_as_owner());
  queue.fill(3, 1);
  EXPECT_EQ(queue.claim_as_worker(0), 2U);
  EXPECT_EQ(queue.claim_as_owner(), 0U);
  EXPECT_EQ(queue.claim_as_worker(0), 1U);
  EXPECT_FALSE(queue.claim_as_owner());
  EXPECT_FALSE(queue.claim_as_worker(0));
}

TEST(BlockQueue, AWorkerBeyondTheLimitGetsNothing) {
  BlockQueue queue;
  queue.fill(BlockQueue::kMaxBlocks, 255);
  EXPECT_FALSE(queue.claim_as_worker(255));
  EXPECT_EQ(queue.claim_as_worker(254), BlockQueue::kMaxBlocks - 1);
}

}  // namespace
}  // namespace parvi
