#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "ecs/types.hpp"
#include "memory/arena.hpp"

namespace parvi::ecs {

// The typed fields of one component: an arena block for each, with a row for each id.
class Columns {
 public:
  static constexpr std::size_t kMaxRowBytes = 64;

  explicit Columns(std::uint32_t capacity) : capacity_(capacity) {}

  // Adds a column whose rows all start as `default_row`.
  [[nodiscard]] bool add(std::span<const std::byte> default_row);

  // Doubles the capacity until `id` has a row. Either every column moves or none does.
  [[nodiscard]] bool reserve(Id id);

  // Copies the row of the first id to the others, in every column.
  void spread_row(std::span<const Id> ids);

  void fill_with_defaults();

  void reset_row(Id id) {
    for (const Column& column : columns_) {
      std::byte* row = column.block.data() + (std::size_t{id} * column.row_bytes);
      // A size known at compile time turns the usual copy into one store.
      if (column.row_bytes == 4) {
        std::memcpy(row, column.default_row.data(), 4);
      } else if (column.row_bytes == 8) {
        std::memcpy(row, column.default_row.data(), 8);
      } else if (column.row_bytes == 1) {
        *row = column.default_row[0];
      } else if (column.row_bytes == 12) {
        std::memcpy(row, column.default_row.data(), 12);
      } else if (column.row_bytes == 16) {
        std::memcpy(row, column.default_row.data(), 16);
      } else {
        std::memcpy(row, column.default_row.data(), column.row_bytes);
      }
    }
  }

  [[nodiscard]] bool empty() const { return columns_.empty(); }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] std::byte* data(std::uint32_t column) const { return columns_[column].block.data(); }
  [[nodiscard]] std::uint32_t count() const { return columns_.size(); }

 private:
  struct Column {
    Block block;
    std::uint32_t row_bytes = 0;
    std::array<std::byte, kMaxRowBytes> default_row{};
  };

  static void fill(const Column& column, std::uint32_t first_row, std::uint32_t end_row);

  Vector<Column> columns_;
  // Replaced blocks. A user may still write through a view of one, so none is reused while the world lives.
  Vector<Block> retired_;
  std::uint32_t capacity_;
};

}  // namespace parvi::ecs
