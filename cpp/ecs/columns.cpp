#include "ecs/columns.hpp"

#include <algorithm>
#include <cstring>

#include "ecs/stretches.hpp"

namespace parvi::ecs {
namespace {

// A row size known at compile time turns each copy into one store.
void spread(std::byte* rows, std::size_t bytes, const std::byte* row, std::span<const Id> ids) {
  if (bytes == 4) {
    for (const Id id : ids) std::memmove(rows + (id * bytes), row, 4);
  } else if (bytes == 8) {
    for (const Id id : ids) std::memmove(rows + (id * bytes), row, 8);
  } else {
    for (const Id id : ids) std::memmove(rows + (id * bytes), row, bytes);
  }
}

}  // namespace

[[gnu::cold]] bool Columns::add(std::span<const std::byte> default_row) {
  assert(!default_row.empty() && default_row.size() <= kMaxRowBytes);
  Column column{.block = Arena::shared().allocate_staggered(std::uint64_t{capacity_} * default_row.size()),
                .row_bytes = static_cast<std::uint32_t>(default_row.size())};
  if (!column.block) return false;
  std::ranges::copy(default_row, column.default_row.begin());
  fill(column, 0, capacity_);
  return columns_.push(std::move(column));
}

[[gnu::cold]] bool Columns::reserve(Id id) {
  if (id < capacity_ || empty()) return true;
  std::uint32_t grown = capacity_;
  while (grown <= id) grown *= 2;

  std::uint64_t bytes = 0;
  for (const Column& column : columns_) bytes += std::uint64_t{grown} * column.row_bytes;
  if (!Arena::shared().could_hold(bytes)) return false;

  const std::uint32_t first_new = retired_.size();
  if (!retired_.reserve(std::size_t{first_new} + columns_.size())) return false;
  for (const Column& column : columns_) {
    retired_.push_reserved(Arena::shared().allocate_staggered(std::uint64_t{grown} * column.row_bytes));
    if (!retired_.back()) {
      retired_.truncate(first_new);
      return false;
    }
  }
  for (std::uint32_t i = 0; i < columns_.size(); ++i) {
    Column& column = columns_[i];
    Block& other = retired_[first_new + i];
    std::memcpy(other.data(), column.block.data(), std::size_t{capacity_} * column.row_bytes);
    std::swap(column.block, other);
    fill(column, capacity_, grown);
  }
  capacity_ = grown;
  return true;
}

void Columns::spread_row(std::span<const Id> ids) {
  if (ids.empty()) return;
  for (const Column& column : columns_) {
    std::byte* rows = column.block.data();
    const std::size_t bytes = column.row_bytes;
    const std::byte* row = rows + (ids[0] * bytes);
    if (!is_clustered(ids)) {
      spread(rows, bytes, row, ids);
      continue;
    }
    // The rows of the first whole word, once they are filled, serve for every other in one copy.
    const std::byte* filled = nullptr;
    for_each_stretch(ids, [&](const Stretch& stretch) {
      std::byte* word = rows + (std::size_t{stretch.word()} * kWordIds * bytes);
      if (stretch.is_whole && filled != nullptr) {
        std::memmove(word, filled, kWordIds * bytes);
      } else {
        spread(rows, bytes, row, stretch.ids);
        if (stretch.is_whole) filled = word;
      }
    });
  }
}

void Columns::fill_with_defaults() {
  for (const Column& column : columns_) fill(column, 0, capacity_);
}

void Columns::fill(const Column& column, std::uint32_t first_row, std::uint32_t end_row) {
  std::byte* rows = column.block.data() + (std::size_t{first_row} * column.row_bytes);
  const std::size_t total = std::size_t{end_row - first_row} * column.row_bytes;
  std::memcpy(rows, column.default_row.data(), column.row_bytes);
  for (std::size_t done = column.row_bytes; done < total; done *= 2) {
    std::memcpy(rows + done, rows, std::min(done, total - done));
  }
}

}  // namespace parvi::ecs
