#pragma once

#include <cstdint>
#include <thread>

#include "jobs/thread_pool.hpp"

namespace parvi {

// Starts a pool's workers and waits for them, so that what follows really runs on `threads` threads.
inline void warm_up(ThreadPool& pool, std::uint32_t threads) {
  struct Nothing final : Job {
    void run_block(std::uint32_t /*block*/) override {}
  } nothing;
  pool.parallel_for(nothing, threads * ThreadPool::kMinBlocksPerThread, threads);
  pool.finish();
  while (pool.ready_workers() + 1 < threads) std::this_thread::yield();
}

}  // namespace parvi
