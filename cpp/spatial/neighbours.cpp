#include "spatial/neighbours.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <span>

namespace parvi::spatial {
namespace {

constexpr std::uint32_t kUnsure = ~std::uint32_t{0};
constexpr std::uint8_t kLastUnsure = 2 * kUlps;

// Rounds four numbers, and gives the lanes that this leaves as they were.
Float4 round_lanes(const std::array<double, kLanes>& numbers, Int4& is_same) {
  const auto low = load<Double2>(numbers.data());
  const auto high = load<Double2>(numbers.data() + 2);
#if defined(__wasm_simd128__)
  const v128_t first = wasm_f32x4_demote_f64x2_zero(std::bit_cast<v128_t>(low));
  const v128_t second = wasm_f32x4_demote_f64x2_zero(std::bit_cast<v128_t>(high));
  const v128_t low_same = wasm_f64x2_eq(wasm_f64x2_promote_low_f32x4(first), std::bit_cast<v128_t>(low));
  const v128_t high_same = wasm_f64x2_eq(wasm_f64x2_promote_low_f32x4(second), std::bit_cast<v128_t>(high));
  is_same = wasm_i32x4_shuffle(low_same, high_same, 0, 2, 4, 6);
  return std::bit_cast<Float4>(wasm_i64x2_shuffle(first, second, 0, 2));
#else
  const Float4 rounded{static_cast<float>(low[0]), static_cast<float>(low[1]), static_cast<float>(high[0]),
                       static_cast<float>(high[1])};
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) is_same[lane] = rounded[lane] == numbers[lane] ? -1 : 0;
  return rounded;
#endif
}

}  // namespace

void Neighbours::attach(const Tree& tree) {
  tree_ = &tree;
  if (tree.dimensions == 2) {
    next_ = tree.has_radii ? &Neighbours::next_of<2, true> : &Neighbours::next_of<2, false>;
  } else {
    next_ = tree.has_radii ? &Neighbours::next_of<3, true> : &Neighbours::next_of<3, false>;
  }
  home_ = crowded_home_ = kNoHome;
  uses_left_ = 0;
  centre_ = {};
  drop(kAllLanes);
}

std::uint32_t Neighbours::start(const Probes& probes, std::uint32_t lanes) {
  Int4 is_same;
  radius_ = round_lanes(probes.radius, is_same);
  reach_ = radius_ * (1 + 0x1p-20F);
  Int4 is_plain = radius_ > 0;
  for (std::uint32_t axis = 0; axis < tree_->dimensions; ++axis) {
    centre_[axis] = round_lanes(probes.centre[axis], is_same);
    is_plain &= is_same & (magnitude(centre_[axis]) <= FLT_MAX);
  }
  rounded_ = 0;
  for (std::uint32_t others = lanes & ~bits_of(is_plain); others != 0; others &= others - 1) {
    const std::uint32_t lane = std::countr_zero(others);
    const Point centre = centre_of(probes, lane);
    if (!(probes.radius[lane] >= 0) ||
        !std::ranges::all_of(centre, [](double at) { return std::isfinite(at); })) {
      lanes ^= 1U << lane;
    } else if (std::ranges::any_of(centre, [](double at) { return narrow(at) != at; })) {
      rounded_ |= 1U << lane;
      for (std::uint32_t axis = 0; axis < 3; ++axis) {
        centre_[axis][lane] = narrow(centre[axis]);
        reach_[lane] += (std::abs(centre_[axis][lane]) * 0x1p-22F) + FLT_MIN;
      }
    }
  }
  probes_ = &probes;
  served_ = 0;
  waiting_ = tree_->count == 0 ? 0 : lanes;
  return waiting_;
}

void Neighbours::drop(std::uint32_t lanes) {
  waiting_ &= ~lanes;
  served_ &= ~lanes;
}

template <std::uint32_t kDimensions>
std::uint32_t Neighbours::lanes_in_region() const {
  if (uses_left_ == 0) return 0;
  Int4 is_inside = ~Int4{};
  for (std::uint32_t axis = 0; axis < kDimensions; ++axis) {
    is_inside &=
        (centre_[axis] - reach_ >= region_.low[axis]) & (centre_[axis] + reach_ <= region_.high[axis]);
  }
  return bits_of(is_inside) & waiting_;
}

void Neighbours::move_home(std::uint32_t lane) {
  const Tree& tree = *tree_;
  for (const std::uint32_t home : {home_ + 1, home_, home_ - 1}) {
    if (home >= (tree.bottom_nodes + kHomeNodes - 1) / kHomeNodes || home == crowded_home_) continue;
    const Node& first = tree.nodes[home * kHomeNodes];
    const Node& last = tree.nodes[std::min(((home + 1) * kHomeNodes), tree.bottom_nodes) - 1];
    static_assert(kHomeNodes == 2);
    const Float4 reach = greatest_lane(choose(mask_of(waiting_), reach_, Float4{})) * 1.125F;
    Box region{};
    bool holds_centre = true;
    for (std::uint32_t axis = 0; axis < tree.dimensions; ++axis) {
      const Float4 low = splat(least_lane(least(first.axes[axis].low, last.axes[axis].low))[0]);
      const Float4 high = splat(greatest_lane(greatest(first.axes[axis].high, last.axes[axis].high))[0]);
      holds_centre &= centre_[axis][lane] >= low[0] && centre_[axis][lane] <= high[0];
      region.low[axis] = low - reach;
      region.high[axis] = high + reach;
    }
    if (!holds_centre) continue;

    region_ = region;
    home_ = home;
    walk_.start(tree);
    nearby_.fill(tree, walk_, region_);
    uses_left_ = walk_.is_done() ? kMaxUses : 0;
    if (!walk_.is_done()) crowded_home_ = home;
    return;
  }
}

void Neighbours::serve_alone(std::uint32_t lane) {
  const Tree& tree = *tree_;
  BoxTest centre{};
  for (std::uint32_t axis = 0; axis < tree.dimensions; ++axis) {
    const Float4 at = splat(centre_[axis][lane]);
    centre.set(axis, at, at);
    region_.low[axis] = at - reach_[lane];
    region_.high[axis] = at + reach_[lane];
    box_.set(axis, region_.low[axis], region_.high[axis]);
  }
  served_ = 1U << lane;
  uses_left_ = 0;
  walk_.start(tree);
  nearby_.fill(tree, walk_, region_);
  for (std::uint32_t first = 0; first < nearby_.count(); first += Nearby::kWordLeaves) {
    const std::uint64_t holders =
        tree.dimensions == 2 ? nearby_.meeting<2>(first, centre) : nearby_.meeting<3>(first, centre);
    if (holders != 0) home_ = nearby_.leaves()[first + std::countr_zero(holders)] / kLanes / kHomeNodes;
  }
}

template <std::uint32_t kDimensions>
void Neighbours::serve_next() {
  next_leaf_ = 0;
  served_ = lanes_in_region<kDimensions>();
  if (served_ == 0) [[unlikely]] {
    const std::uint32_t lane = std::countr_zero(waiting_);
    move_home(lane);
    served_ = lanes_in_region<kDimensions>();
    if (served_ == 0) {
      serve_alone(lane);
      return;
    }
  }
  // Nearly always all four are served. A branch then lets the box be computed without waiting for that test.
  if (served_ == kAllLanes) [[likely]] {
    for (std::uint32_t axis = 0; axis < kDimensions; ++axis) {
      box_.set(axis, least_lane(centre_[axis] - reach_), greatest_lane(centre_[axis] + reach_));
    }
  } else {
    const Int4 is_served = mask_of(served_);
    for (std::uint32_t axis = 0; axis < kDimensions; ++axis) {
      box_.set(axis, least_lane(choose(is_served, centre_[axis] - reach_, region_.high[axis])),
               greatest_lane(choose(is_served, centre_[axis] + reach_, region_.low[axis])));
    }
  }
  if (--uses_left_ == 0) home_ = kNoHome;
}

// It appends without a branch, since which candidates pass is hard to predict.
template <std::uint32_t kDimensions, bool kHasRadii>
std::uint32_t Neighbours::list_candidates(Slot* slots) {
  const BoxTest box = box_;
  const Quad* quads = tree_->quads.data();
  const float* radii = tree_->radii.data();
  const Float4 rounding = splat(tree_->is_rounded ? 0x1p-21F : 0);
  Slot* end = slots;
  for (; next_leaf_ < nearby_.count(); next_leaf_ += Nearby::kWordLeaves) {
    std::uint64_t met = nearby_.meeting<kDimensions>(next_leaf_, box);
    if ((end - slots) + (std::popcount(met) * kLeafSlots) > Batch::kRoom) break;
    for (const std::uint32_t* leaves = nearby_.leaves() + next_leaf_; met != 0; met &= met - 1) {
      const Slot first = leaves[std::countr_zero(met)] * kLeafSlots;
      const Quad* quad = quads + (first / kLanes);
      Uint4 firsts = Uint4{} + first;
      for (std::uint32_t part = 0; part < kLeafQuads; ++part, firsts += kLanes) {
        Int4 misses{};
        for (std::uint32_t axis = 0; axis < kDimensions; ++axis) {
          const Float4 at = quad[part].at[axis];
          if constexpr (kHasRadii) {
            const auto radius = load<Float4>(radii + first + (part * kLanes));
            const Float4 reach = (radius * (1 + 0x1p-20F)) + (magnitude(at) * rounding) + FLT_MIN;
            misses |= box.misses(axis, at - reach, at + reach);
          } else {
            misses |= box.misses(axis, at, at);
          }
        }
        const std::uint32_t kept = bits_of(misses) ^ kAllLanes;
        store(end, load<Uint4>(&kAscending[kept]) + firsts);
        end += std::popcount(kept);
      }
    }
  }
  return end - slots;
}

// One loop measures and another appends. Were they one, each quad's loads would wait until the place of the
// last append is known, on a processor that does not guess it.
template <std::uint32_t kDimensions, bool kHasRadii>
std::uint32_t Neighbours::filter(Batch& batch) {
  const Quad* quads = tree_->quads.data();
  const float* radii = tree_->radii.data();
  const std::array<Float4, 3> centre = centre_;
  const Float4 radius = radius_;
  // Floats that are not negative have the order of their bits, so a margin counts units in the last place. It
  // is negative inside. With kUlps added, those that are too close to call are the lowest as unsigned bytes.
  Byte16 lowest = ~Byte16{};

  struct Measured {
    Uint4 ids;
    Uint4 entries;
  };
  std::array<Measured, Batch::kRoom / kLanes> room;
  Measured* end = room.data();
  std::uint32_t at = next_leaf_;
  for (; at < nearby_.count(); at += Nearby::kWordLeaves) {
    std::uint64_t met = nearby_.meeting<kDimensions>(at, box_);
    if (end + (std::popcount(met) * kLeafQuads) > room.data() + room.size()) break;
    for (const std::uint32_t* leaves = nearby_.leaves() + at; met != 0; met &= met - 1) {
      const std::uint32_t leaf = leaves[std::countr_zero(met)];
      for (std::uint32_t part = 0; part < kLeafQuads; ++part) {
        const Slot first = (leaf * kLeafSlots) + (part * kLanes);
        const Quad& quad = quads[(leaf * kLeafQuads) + part];
        std::array<Int4, kLanes> margins;
        for (std::uint32_t i = 0; i < kLanes; ++i) {
          const Float4 reach = kHasRadii ? radius + radii[first + i] : radius;
          margins[i] = std::bit_cast<Int4>(SlotWords(&quad, i).distances_squared<kDimensions>(centre) -
                                           std::bit_cast<Uint4>(reach * reach));
        }
        const Byte16 bytes = clamped_bytes(margins);
        lowest = least(lowest, bytes + std::uint8_t{kUlps});
        *end++ = {quad.ids, ((kLaneNumbers + first) << Batch::kLaneBits) | signs_by_word(bytes)};
      }
    }
  }
  const Uint4 unsure_lanes = signs_by_word(std::bit_cast<Byte16>(lowest <= kLastUnsure));
  if (bits_of((unsure_lanes & served_) != 0) != 0) return kUnsure;
  next_leaf_ = at;

  const Uint4 kept_bits = Uint4{} + (served_ | ~kAllLanes);
  std::uint32_t found = 0;
  for (const Measured& four : std::span(room.data(), end)) {
    const Uint4 entries = four.entries & kept_bits;
    const std::uint32_t kept = bits_of((entries & kAllLanes) == 0) ^ kAllLanes;
    const Uint4 ids = compress(four.ids, kept);
    const Uint4 kept_entries = compress(entries, kept);
    store(&batch.ids[found], ids);
    store(&batch.entries[found], kept_entries);
    found += std::popcount(kept);
  }
  return found;
}

std::uint32_t Neighbours::filter_exactly(std::span<const Slot> slots, Batch& batch) const {
  const Tree& tree = *tree_;
  std::array<Sphere, kLanes> spheres;
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    spheres[lane] = {centre_of(*probes_, lane), probes_->radius[lane]};
  }
  std::uint32_t found = 0;
  for (const Slot slot : slots) {
    const Sphere other = tree.sphere(slot);
    std::uint32_t lanes = 0;
    for (std::uint32_t lane = 0; lane < kLanes; ++lane)
      lanes |= (overlap(spheres[lane], other) ? 1U : 0U) << lane;
    lanes &= tree.is_empty(slot) ? 0 : served_;
    batch.ids[found] = tree.id(slot);
    batch.entries[found] = (slot << Batch::kLaneBits) | lanes;
    found += lanes != 0 ? 1 : 0;
  }
  return found;
}

template <std::uint32_t kDimensions, bool kHasRadii>
std::uint32_t Neighbours::next_of(Batch& batch) {
  do {
    if (served_ == 0) {
      serve_next<kDimensions>();
      waiting_ &= ~served_;
    }
    std::uint32_t found = is_rounded() ? kUnsure : filter<kDimensions, kHasRadii>(batch);
    if (found == kUnsure) {
      std::array<Slot, Batch::kRoom> slots;
      found = filter_exactly({slots.data(), list_candidates<kDimensions, kHasRadii>(slots.data())}, batch);
    }
    if (next_leaf_ >= nearby_.count() && walk_.is_done()) {
      served_ = 0;
    } else if (next_leaf_ >= nearby_.count()) {
      nearby_.fill(*tree_, walk_, region_);
      next_leaf_ = 0;
    }
    if (found != 0) return found;
  } while (!is_done());
  return 0;
}

}  // namespace parvi::spatial
