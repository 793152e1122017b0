#include "memory/pages.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten/heap.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#else
#include <sys/mman.h>
#endif

namespace parvi::pages {

#ifdef __EMSCRIPTEN__
namespace {

std::size_t taken_from_heap = 0;

std::uintptr_t top() { return reinterpret_cast<std::uintptr_t>(sbrk(0)); }

std::size_t padding_after(std::uintptr_t address) {
  return (kAlignment - (address % kAlignment)) % kAlignment;
}

// A share, since a small device gives a small memory.
std::size_t room_for_heap(std::uint64_t bytes) {
  return static_cast<std::size_t>(std::min<std::uint64_t>((top() + bytes) / 4, 64U << 20U));
}

bool reaches(std::uint64_t bytes) {
  const std::uint64_t end = top() + bytes;
  return end <= emscripten_get_heap_size() ||
         (end <= kMaxBytes && emscripten_resize_heap(static_cast<std::size_t>(end)) != 0);
}

}  // namespace

const std::byte* frontier() { return static_cast<std::byte*>(sbrk(0)); }

void make_way_for(std::size_t bytes) {
  // Volatile, or the compiler would drop the pair.
  void* volatile block = std::malloc(std::min<std::size_t>(bytes / 32, 16U << 20U));
  std::free(block);
}

// Consecutive calls give adjacent pages unless the heap grew in between, which lets freed blocks merge.
std::byte* claim(std::size_t bytes) {
  if (!reaches(std::uint64_t{bytes} + room_for_heap(bytes))) return nullptr;
  const std::uintptr_t start = top();
  const std::size_t padding = padding_after(start);
  void* pages = sbrk(static_cast<std::intptr_t>(padding + bytes));
  if (reinterpret_cast<std::intptr_t>(pages) == -1) return nullptr;
  // A starting worker may have moved the break between the two calls, which spoils the alignment.
  if (reinterpret_cast<std::uintptr_t>(pages) != start) return claim(bytes);
  return static_cast<std::byte*>(pages) + padding;
}

std::byte* take_from_heap(std::size_t bytes) {
  if (mallinfo().fordblks < bytes + room_for_heap(0)) return nullptr;
  auto* pages = static_cast<std::byte*>(std::malloc(bytes + kAlignment));
  if (pages == nullptr) return nullptr;
  taken_from_heap += bytes + kAlignment;
  return pages + padding_after(reinterpret_cast<std::uintptr_t>(pages));
}

std::size_t bytes_taken_from_heap() { return taken_from_heap; }

bool could_supply(std::uint64_t bytes) {
  if (bytes > kMaxBytes) return false;
  // Counting the heap's free bytes walks all its blocks, so that comes second.
  return reaches(bytes) || reaches(bytes - std::min<std::uint64_t>(bytes, mallinfo().fordblks));
}

bool could_supply_arena(std::uint64_t bytes) { return could_supply(bytes + room_for_heap(bytes)); }
#else
const std::byte* frontier() { return nullptr; }

void make_way_for(std::size_t /*bytes*/) {}

std::byte* claim(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : static_cast<std::byte*>(pages);
}

std::byte* take_from_heap(std::size_t /*bytes*/) { return nullptr; }

std::size_t bytes_taken_from_heap() { return 0; }

bool could_supply(std::uint64_t bytes) { return bytes <= kMaxBytes; }

bool could_supply_arena(std::uint64_t bytes) { return could_supply(bytes); }
#endif

}  // namespace parvi::pages
