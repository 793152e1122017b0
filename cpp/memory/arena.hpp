#pragma once

#include <cstddef>
#include <cstdint>

#include "memory/pages.hpp"
#include "memory/vector.hpp"

namespace parvi {

class Arena;

// An owned run of arena bytes, aligned to a cache line. Its contents start out unspecified.
class Block {
 public:
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  Block(Block&& other) noexcept { swap(other); }
  Block& operator=(Block&& other) noexcept {
    Block(std::move(other)).swap(*this);
    return *this;
  }
  ~Block();

  explicit operator bool() const { return data_ != nullptr; }
  [[nodiscard]] std::byte* data() const { return data_; }
  // The bytes asked for, rounded up to the alignment.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  friend class Arena;
  Block(Arena* arena, std::byte* data, std::size_t size) : arena_(arena), data_(data), size_(size) {}

  void swap(Block& other) noexcept {
    std::swap(arena_, other.arena_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(lead_, other.lead_);
  }

  Arena* arena_ = nullptr;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  // Bytes before `data_` that the block owns too.
  std::size_t lead_ = 0;
};

// Holds every byte that JavaScript can write through a view: columns and particle pools. Its pages never
// go to the heap and its free list lives outside them, so a write through a stale view cannot reach the
// engine's bookkeeping. Only the thread that owns the engine may use it.
class Arena {
 public:
  static constexpr std::size_t kAlignment = pages::kAlignment;
  static constexpr std::uint64_t kMaxBlockBytes = pages::kMaxBytes;

  static Arena& shared();

  // Returns an empty block when memory runs out.
  [[nodiscard]] Block allocate(std::uint64_t bytes);

  // For arrays that one loop goes through side by side. Sizes that are whole pages would start them all at
  // the start of a page, like the host's own large arrays. A processor that matches loads to earlier stores
  // by the low 12 bits of their addresses can then stall on every row, for four times the time.
  [[nodiscard]] Block allocate_staggered(std::uint64_t bytes);

  // False if blocks of that total size cannot all be had. Ask before allocating several, so that a request
  // which fails halfway does not take the heap's pages for good.
  [[nodiscard]] bool could_hold(std::uint64_t bytes) const;

  [[nodiscard]] std::size_t bytes_in_use() const { return bytes_in_use_; }
  [[nodiscard]] std::size_t spare_bytes() const { return bytes_held_ - bytes_in_use_; }

 private:
  friend class Block;

  struct Range {
    std::byte* begin;
    std::byte* end;
  };

  [[nodiscard]] bool extend(std::size_t block_bytes);
  void release(Range range);
  void insert_free(Range range);

  // Sorted by address, with no two touching. Has room for every live block, so a release cannot fail.
  Vector<Range> free_;
  std::size_t live_blocks_ = 0;
  std::size_t bytes_in_use_ = 0;
  std::size_t bytes_held_ = 0;
};

}  // namespace parvi
