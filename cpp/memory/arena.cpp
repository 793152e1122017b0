#include "memory/arena.hpp"

#include <algorithm>
#include <cstdint>

#ifdef __EMSCRIPTEN__
#include <unistd.h>
#else
#include <sys/mman.h>
#endif

namespace parvi {
namespace {

constexpr std::size_t kMinExtension = std::size_t{1} << 20U;

constexpr std::size_t round_up(std::size_t bytes) {
  return (bytes + Arena::kAlignment - 1) & ~(Arena::kAlignment - 1);
}

// Pages that the heap will never hand out. Under Wasm, consecutive calls give adjacent pages unless the
// heap grew in between, which lets freed blocks merge across calls.
std::byte* claim_pages(std::size_t bytes) {
#ifdef __EMSCRIPTEN__
  const auto top = reinterpret_cast<std::uintptr_t>(sbrk(0));
  const std::size_t padding = round_up(top) - top;
  void* pages = sbrk(static_cast<std::intptr_t>(padding + bytes));
  if (reinterpret_cast<std::intptr_t>(pages) == -1) return nullptr;
  // A starting worker may have moved the break between the two calls, which spoils the alignment.
  if (reinterpret_cast<std::uintptr_t>(pages) != top) return claim_pages(bytes);
  return static_cast<std::byte*>(pages) + padding;
#else
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : static_cast<std::byte*>(pages);
#endif
}

}  // namespace

Block::~Block() {
  if (data_ != nullptr) arena_->release({.begin = data_, .end = data_ + size_});
}

Arena& Arena::shared() {
  static Arena arena;
  return arena;
}

Block Arena::allocate(std::uint64_t bytes) {
  if (bytes > kMaxBlockBytes || !allocation_permitted()) return {};
  const std::size_t size = round_up(std::max<std::size_t>(static_cast<std::size_t>(bytes), 1));
  if (!free_.reserve(free_.size() + live_blocks_ + 2)) return {};

  const auto fits = [size](const Range& range) {
    return static_cast<std::size_t>(range.end - range.begin) >= size;
  };
  Range* range = std::ranges::find_if(free_, fits);
  if (range == free_.end()) {
    if (!extend(std::max(size, kMinExtension))) return {};
    range = std::ranges::find_if(free_, fits);
  }

  std::byte* data = range->begin;
  range->begin += size;
  if (range->begin == range->end) free_.erase(static_cast<std::uint32_t>(range - free_.begin()));
  ++live_blocks_;
  bytes_in_use_ += size;
  return {this, data, size};
}

bool Arena::extend(std::size_t bytes) {
  std::byte* pages = claim_pages(bytes);
  if (pages == nullptr) return false;
  insert_free({.begin = pages, .end = pages + bytes});
  return true;
}

void Arena::release(Range range) {
  --live_blocks_;
  bytes_in_use_ -= static_cast<std::size_t>(range.end - range.begin);
  insert_free(range);
}

void Arena::insert_free(Range range) {
  auto index = static_cast<std::uint32_t>(std::ranges::lower_bound(free_, range.begin, {}, &Range::begin) -
                                          free_.begin());
  if (index < free_.size() && free_[index].begin == range.end) {
    range.end = free_[index].end;
    free_.erase(index);
  }
  if (index > 0 && free_[index - 1].end == range.begin) {
    free_[index - 1].end = range.end;
  } else {
    free_.insert_reserved(index, range);
  }
}

}  // namespace parvi
