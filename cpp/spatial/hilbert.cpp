#include "spatial/hilbert.hpp"

#include <algorithm>
#include <bit>

#include "spatial/tree.hpp"

namespace parvi::spatial {
namespace {

// A grid has at most this many cells, so that a key has 16 bits and the counts stay in the cache.
constexpr std::uint32_t kMaxKeyBits = 16;
constexpr std::uint32_t kItemsPerCell = 3;
// Items nearer than this to each other count as being on one point. It keeps a grid's scale finite.
constexpr float kLeastExtent = 1e-30F;

constexpr std::uint32_t gray_code(std::uint32_t value) { return value ^ (value >> 1U); }

// The bits of each coordinate of a grid for this many items.
std::uint32_t bits_for(std::uint32_t count, std::uint32_t dimensions) {
  std::uint32_t bits = 1;
  while ((std::uint64_t{kItemsPerCell} << (bits * dimensions)) < count) ++bits;
  return bits * dimensions <= kMaxKeyBits ? bits : (bits + 1) / 2;
}

}  // namespace

// The recurrence is from Hamilton's "Compact Hilbert Indices".
constexpr std::uint32_t HilbertSort::Orientation::descend(std::uint32_t step, std::uint32_t dimensions) {
  const auto turn = [&](std::uint32_t corner) {
    return (((corner << rotation) | (corner >> (dimensions - rotation))) & ((1U << dimensions) - 1)) ^ flips;
  };
  const std::uint32_t corner = turn(gray_code(step));
  flips = turn(step == 0 ? 0 : gray_code((step - 1) & ~1U));
  std::uint32_t turns = rotation + 1 + (step == 0 ? 0 : std::countr_one((step - 1) | 1U));
  while (turns >= dimensions) turns -= dimensions;
  rotation = turns;
  return corner;
}

HilbertSort::Orientation HilbertSort::Orientation::of_cell(std::uint32_t rank, std::uint32_t bits,
                                                           std::uint32_t dimensions) const {
  // By the dimensions less two, the rotation, the flips and the step.
  static constexpr auto kChildren = [] {
    std::array<std::array<std::array<std::array<Orientation, 8>, 8>, 3>, 2> children{};
    for (std::uint8_t axes = 2; axes <= 3; ++axes) {
      for (std::uint8_t turns = 0; turns < axes; ++turns) {
        for (std::uint32_t corner = 0; corner < 1U << axes; ++corner) {
          for (std::uint32_t step = 0; step < 1U << axes; ++step) {
            Orientation child{turns, static_cast<std::uint8_t>(corner)};
            child.descend(step, axes);
            children[axes - 2][turns][corner][step] = child;
          }
        }
      }
    }
    return children;
  }();
  Orientation inner = *this;
  for (std::uint32_t level = bits; level-- > 0;) {
    const std::uint32_t step = (rank >> (level * dimensions)) & ((1U << dimensions) - 1);
    inner = kChildren[dimensions - 2][inner.rotation][inner.flips][step];
  }
  return inner;
}

// For each cell of a grid, its place on the curve. Every index shares these, and only the main thread sorts.
const std::uint16_t* HilbertSort::ranks_for(std::uint32_t bits) const {
  // The tables lie end to end. The one of 2^n cells starts at 2^n, so that none overlap.
  static std::array<std::uint16_t, 2U << kMaxKeyBits> in_plane;
  static std::array<std::uint16_t, 1U << kMaxKeyBits> in_space;
  const std::uint32_t cells = 1U << (bits * dimensions_);
  std::uint16_t* ranks = (dimensions_ == 2 ? in_plane.data() : in_space.data()) + cells;
  if (ranks[1] != 0) return ranks;
  for (std::uint32_t rank = 0; rank < cells; ++rank) {
    Orientation orientation;
    std::uint32_t cell = 0;
    for (std::uint32_t level = bits; level-- > 0;) {
      const std::uint32_t step = (rank >> (level * dimensions_)) & ((1U << dimensions_) - 1);
      const std::uint32_t corner = orientation.descend(step, dimensions_);
      for (std::uint32_t axis = 0; axis < dimensions_; ++axis) {
        cell |= ((corner >> axis) & 1U) << ((axis * bits) + level);
      }
    }
    ranks[cell] = rank;
  }
  return ranks;
}

// Returns false if the items are on one point.
template <std::uint32_t kDimensions>
bool HilbertSort::assign_keys(const Item* items, const Cell& cell, std::uint32_t bits,
                              const std::uint16_t* ranks) {
  const std::uint32_t count = cell.count;
  const auto place_of = [items](std::uint32_t i) { return std::bit_cast<Float4>(items[i]); };
  Float4 low = place_of(count - 1);
  Float4 high = low;
  for (std::uint32_t i = 0; i + 4 <= count; i += 4) {
    low = least(low, least(least(place_of(i), place_of(i + 1)), least(place_of(i + 2), place_of(i + 3))));
    high = greatest(
        high, greatest(greatest(place_of(i), place_of(i + 1)), greatest(place_of(i + 2), place_of(i + 3))));
  }
  for (std::uint32_t i = count & ~3U; i < count; ++i) {
    low = least(low, place_of(i));
    high = greatest(high, place_of(i));
  }

  // As floats, ids and generations are subnormal, and a processor takes long to multiply those.
  const Int4 is_coordinate = kLaneNumbers < kDimensions;
  low = choose(is_coordinate, low, Float4{});
  high = choose(is_coordinate, high, Float4{});

  // Coordinates are halved, so that no difference overflows.
  std::array<float, kDimensions> extents{};
  for (std::uint32_t axis = 0; axis < kDimensions; ++axis) extents[axis] = (high[axis] / 2) - (low[axis] / 2);
  const float widest = std::ranges::max(extents);
  if (!(widest >= kLeastExtent)) return false;

  const std::uint32_t side = 1U << bits;
  std::array<Float4, kDimensions> origins;
  std::array<Float4, kDimensions> scales;
  std::array<std::uint32_t, kDimensions> shifts{};
  std::uint32_t flipped = 0;
  for (std::uint32_t axis = 0; axis < kDimensions; ++axis) {
    origins[axis] = splat(low[axis] / 2);
    // Cells are stretched a little to fill the grid, since the curve jumps wherever it leaves the items.
    scales[axis] =
        splat(static_cast<float>(side) * 0.9999F / (extents[axis] > widest / 2 ? extents[axis] : widest));
    shifts[axis] = ((axis + kDimensions - cell.orientation.rotation) % kDimensions) * bits;
    if (((cell.orientation.flips >> axis) & 1U) != 0) flipped |= (side - 1) << shifts[axis];
  }

  std::uint16_t* keys = keys_.data();
  std::uint32_t* counts = places_.data();
  std::fill_n(counts, 1U << (bits * kDimensions), 0);
  const auto cells_of = [&](std::uint32_t i) {
    const auto at = transpose(place_of(i), place_of(i + 1), place_of(i + 2), place_of(i + 3));
    Uint4 cells{};
    for (std::uint32_t axis = 0; axis < kDimensions; ++axis) {
      // Adding 1.5 * 2^23 leaves a whole number in the low bits, faster than Wasm's saturating conversion.
      const Float4 whole = ((((at[axis] * 0.5F) - origins[axis]) * scales[axis]) - 0.5F) + 0x1.8p23F;
      cells |= (std::bit_cast<Uint4>(whole) & (side - 1)) << shifts[axis];
    }
    return cells ^ flipped;
  };
  for (std::uint32_t i = 0; i < count; i += kLanes) {
    // The last four may overlap those before them.
    const std::uint32_t first = std::min(i, count - kLanes);
    const Uint4 cells = cells_of(first);
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) keys[first + lane] = ranks[cells[lane]];
  }
  // In the loop above, each of its loads could wait for the address of the count before.
  for (const std::uint16_t key : std::span(keys, count)) ++counts[key];
  return true;
}

HilbertSort::Outcome HilbertSort::count(const Item* items, const Cell& cell) {
  const std::uint32_t bits = bits_for(cell.count, dimensions_);
  const std::uint32_t cells = 1U << (bits * dimensions_);
  if (!keys_.reserve(cell.count) || !places_.reserve(cells)) return Outcome::kOutOfMemory;
  const std::uint16_t* ranks = ranks_for(bits);
  if (!(dimensions_ == 2 ? assign_keys<2>(items, cell, bits, ranks)
                         : assign_keys<3>(items, cell, bits, ranks))) {
    return Outcome::kOnOnePoint;
  }

  Uint4 next = Uint4{} + cell.first;
  std::uint32_t* places = places_.data();
  for (std::uint32_t rank = 0; rank < cells; rank += kLanes) {
    const auto counts = load<Uint4>(places + rank);
    Uint4 sums = counts + __builtin_shufflevector(counts, Uint4{}, 4, 0, 1, 2);
    sums += __builtin_shufflevector(sums, Uint4{}, 4, 5, 0, 1) + next;
    store(places + rank, sums - counts);
    next = __builtin_shufflevector(sums, sums, 3, 3, 3, 3);

    for (std::uint32_t lanes = bits_of(std::bit_cast<Int4>(counts) > std::int32_t{kLeafSlots}); lanes != 0;
         lanes &= lanes - 1) {
      const std::uint32_t lane = std::countr_zero(lanes);
      // Only items that another thread changed meanwhile can all fall in one child.
      if (counts[lane] == cell.count) continue;
      const Cell child{places[rank + lane], counts[lane],
                       cell.orientation.of_cell(rank + lane, bits, dimensions_)};
      if (!crowded_.push(child)) return Outcome::kOutOfMemory;
    }
  }
  return Outcome::kCounted;
}

bool HilbertSort::count_cells(std::span<const Item> items) {
  const Cell all{0, static_cast<std::uint32_t>(items.size()), {}};
  const Outcome outcome = all.count <= kLeafSlots ? Outcome::kOnOnePoint : count(items.data(), all);
  is_in_order_ = outcome == Outcome::kOnOnePoint;
  return outcome != Outcome::kOutOfMemory;
}

void HilbertSort::place(std::span<const Item> some, std::uint32_t first, Item* sorted) {
  if (is_in_order_) return;
  const std::uint16_t* key = keys_.data() + first;
  std::uint32_t* places = places_.data();
  for (const Item item : some) sorted[places[*key++]++] = item;
}

bool HilbertSort::finish(Item* sorted) {
  while (!crowded_.empty()) {
    const Cell cell = crowded_.pop();
    const Outcome outcome = count(sorted + cell.first, cell);
    if (outcome == Outcome::kOnOnePoint) continue;
    if (outcome == Outcome::kOutOfMemory || !copy_.reserve(cell.count)) return false;
    Item* copy = copy_.data();
    // A loop, since Wasm's own copy is slow to start and most cells are small.
    for (std::uint32_t i = 0; i < cell.count; ++i) copy[i] = sorted[cell.first + i];
    place({copy, cell.count}, 0, sorted);
  }
  return true;
}

}  // namespace parvi::spatial
