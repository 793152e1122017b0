#pragma once

#include <atomic>
#include <cassert>
#include <cstdint>
#include <optional>

namespace parvi {

// The unclaimed blocks of the running job, and how many workers may take them, in one atomic word.
// A claim is a compare-exchange on that word alone, so a worker that arrives late either finds nothing or
// wins a block of whichever job is running now. It never acts on a job that has gone.
//
// The owner takes from the front and workers from the back. From one job to the next, a block then tends
// to stay in the cache of the same core.
class BlockQueue {
 public:
  static constexpr std::uint32_t kMaxBlocks = (1U << 24U) - 1;

  // Release pairs with the acquire of a claim: whoever wins a block sees all that was written before.
  void fill(std::uint32_t blocks, std::uint32_t workers) {
    assert(blocks <= kMaxBlocks);
    word_.store((workers * kWorkerUnit) + (blocks * kEndUnit), std::memory_order_release);
  }

  std::optional<std::uint32_t> claim_as_owner() {
    std::uint64_t word = word_.load(std::memory_order_relaxed);
    while (begin(word) != end(word)) {
      if (replace(word, word + 1)) return begin(word);
    }
    return std::nullopt;
  }

  std::optional<std::uint32_t> claim_as_worker(std::uint32_t worker) {
    std::uint64_t word = word_.load(std::memory_order_relaxed);
    while (begin(word) != end(word) && worker < word / kWorkerUnit) {
      if (replace(word, word - kEndUnit)) return end(word) - 1;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::uint64_t kEndUnit = std::uint64_t{kMaxBlocks} + 1;
  static constexpr std::uint64_t kWorkerUnit = kEndUnit * kEndUnit;

  static std::uint32_t begin(std::uint64_t word) { return word & kMaxBlocks; }
  static std::uint32_t end(std::uint64_t word) { return (word / kEndUnit) & kMaxBlocks; }

  bool replace(std::uint64_t& expected, std::uint64_t desired) {
    return word_.compare_exchange_weak(expected, desired, std::memory_order_acquire,
                                       std::memory_order_relaxed);
  }

  std::atomic<std::uint64_t> word_{0};
};

}  // namespace parvi
