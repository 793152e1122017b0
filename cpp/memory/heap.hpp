#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace parvi {

// The heap holds the engine's bookkeeping. No view that a user can reach points into it.
// Every function reports exhaustion by returning null: the module must not abort.

[[nodiscard]] void* heap_allocate(std::size_t bytes);
void heap_release(void* block);

// Asked before every allocation, in the heap and in the arena. Always true outside of tests.
#ifdef PARVI_CHECKED
[[nodiscard]] bool allocation_permitted();
// Lets `count` more allocations through and refuses the rest. A negative count lifts the limit.
void limit_allocations(long count);
// Heap blocks that have been allocated and not released.
[[nodiscard]] long live_heap_blocks();
#else
[[nodiscard]] constexpr bool allocation_permitted() { return true; }
#endif

template <typename T, typename... Args>
[[nodiscard]] T* heap_new(Args&&... args) {
  static_assert(alignof(T) <= alignof(std::max_align_t));
  void* block = heap_allocate(sizeof(T));
  return block == nullptr ? nullptr : new (block) T(std::forward<Args>(args)...);
}

template <typename T>
void heap_delete(T* object) {
  if (object == nullptr) return;
  object->~T();
  heap_release(object);
}

struct HeapDeleter {
  template <typename T>
  void operator()(T* object) const {
    heap_delete(object);
  }
};

template <typename T>
using Owned = std::unique_ptr<T, HeapDeleter>;

}  // namespace parvi
