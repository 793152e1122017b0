#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "memory/vector.hpp"
#include "spatial/buffer.hpp"
#include "spatial/lanes.hpp"

namespace parvi::spatial {

// The bits of x, y and z, and an id. In two dimensions the third word is only carried along.
using Item = Uint4;

// Puts items in the order of a Hilbert curve, with a counting sort on a grid that is fitted to them. Each
// crowded cell is sorted again on a grid of its own, so the time does not depend on their extent.
// The order depends on the items alone, and those on one point keep the order that they came in.
class HilbertSort {
 public:
  explicit HilbertSort(std::uint32_t dimensions) : dimensions_(dimensions) {}

  // The three steps let the caller read the items a second time in place of keeping a copy. They return
  // false when memory runs out.
  [[nodiscard]] bool count_cells(std::span<const Item> items);
  // Moves the items that `count_cells` saw from `first` on to their places.
  void place(std::span<const Item> some, std::uint32_t first, Item* sorted);
  [[nodiscard]] bool finish(Item* sorted);

 private:
  // How the curve is turned in a cell: its axes are rotated, and then some are flipped.
  struct Orientation {
    std::uint8_t rotation = 0;
    std::uint8_t flips = 0;

    // Enters the `step`-th child along the curve, and returns which corner that is.
    constexpr std::uint32_t descend(std::uint32_t step, std::uint32_t dimensions);
    // That of a cell of a grid with this many bits to each coordinate.
    [[nodiscard]] Orientation of_cell(std::uint32_t rank, std::uint32_t bits, std::uint32_t dimensions) const;
  };

  struct Cell {
    std::uint32_t first;
    std::uint32_t count;
    Orientation orientation;
  };

  enum class Outcome : std::uint8_t { kCounted, kOnOnePoint, kOutOfMemory };

  [[nodiscard]] const std::uint16_t* ranks_for(std::uint32_t bits) const;
  // Gives each item of a cell its key, turns the counts into places, and notes the crowded children.
  [[nodiscard]] Outcome count(const Item* items, const Cell& cell);
  template <std::uint32_t kDimensions>
  [[nodiscard]] bool assign_keys(const Item* items, const Cell& cell, std::uint32_t bits,
                                 const std::uint16_t* ranks);

  std::uint32_t dimensions_;
  bool is_in_order_ = false;
  Buffer<std::uint16_t> keys_;
  Buffer<std::uint32_t> places_;
  Buffer<Item> copy_;
  Vector<Cell> crowded_;
};

}  // namespace parvi::spatial
