#include "memory/arena.hpp"

#include <algorithm>
#include <cstdint>

namespace parvi {
namespace {

constexpr std::size_t kMinExtension = std::size_t{1} << 20U;

constexpr std::size_t round_up(std::size_t bytes) {
  return (bytes + Arena::kAlignment - 1) & ~(Arena::kAlignment - 1);
}

}  // namespace

Block::~Block() {
  if (data_ != nullptr) arena_->release({.begin = data_ - lead_, .end = data_ + size_});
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
  while (range == free_.end()) {
    // It takes a second round only if a starting worker has grown the heap at the wrong moment.
    if (!free_.reserve(free_.size() + live_blocks_ + 2) || !extend(size)) return {};
    range = std::ranges::find_if(free_, fits);
  }

  std::byte* data = range->begin;
  range->begin += size;
  if (range->begin == range->end) free_.erase(static_cast<std::uint32_t>(range - free_.begin()));
  ++live_blocks_;
  bytes_in_use_ += size;
  return {this, data, size};
}

Block Arena::allocate_staggered(std::uint64_t bytes) {
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kStagger = 5 * kAlignment;
  if (bytes % kPage != 0) return allocate(bytes);
  Block block = allocate(bytes + kStagger);
  if (block && reinterpret_cast<std::uintptr_t>(block.data_) % kPage == 0) {
    // Less than the whole stagger, or the next block would start at the same place.
    block.lead_ = 2 * kAlignment;
    block.data_ += block.lead_;
    block.size_ -= block.lead_;
  }
  return block;
}

bool Arena::could_hold(std::uint64_t bytes) const {
  return bytes <= spare_bytes() || pages::could_supply_arena(bytes - spare_bytes());
}

bool Arena::extend(std::size_t block_bytes) {
  // A free range that new pages will adjoin is part of the block.
  const bool adjoins = !free_.empty() && free_.back().end == pages::frontier();
  const auto held = static_cast<std::size_t>(adjoins ? free_.back().end - free_.back().begin : 0);
  std::size_t bytes = std::max(block_bytes - held, kMinExtension);
  if (!adjoins) pages::make_way_for(bytes);
  std::byte* begin = pages::claim(bytes);
  if (begin == nullptr) {
    bytes = std::max(block_bytes, kMinExtension);
    begin = pages::take_from_heap(bytes);
  }
  if (begin == nullptr) return false;
  bytes_held_ += bytes;
  insert_free({.begin = begin, .end = begin + bytes});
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
