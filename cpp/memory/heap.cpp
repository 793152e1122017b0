#include "memory/heap.hpp"

#include <atomic>
#include <cstdlib>

namespace parvi {

#ifdef PARVI_CHECKED
namespace {
std::atomic<long> allocations_left{-1};
std::atomic<long> live_blocks{0};
}  // namespace

bool allocation_permitted() {
  const long left = allocations_left.load();
  if (left > 0) --allocations_left;
  return left != 0;
}

void limit_allocations(long count) { allocations_left = count; }

long live_heap_blocks() { return live_blocks; }
#endif

void* heap_allocate(std::size_t bytes) {
  void* block = allocation_permitted() ? std::malloc(bytes) : nullptr;
#ifdef PARVI_CHECKED
  if (block != nullptr) ++live_blocks;
#endif
  return block;
}

void heap_release(void* block) {
#ifdef PARVI_CHECKED
  if (block != nullptr) --live_blocks;
#endif
  std::free(block);
}

}  // namespace parvi
