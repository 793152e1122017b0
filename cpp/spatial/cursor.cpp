#include "spatial/cursor.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace parvi::spatial {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();

// For each set of lanes, all bits in the other lanes.
alignas(16) constexpr LaneTable kOutsideOf = [] {
  LaneTable table{};
  for (std::uint32_t bits = 0; bits <= kAllLanes; ++bits) {
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) table[bits][lane] = ((bits >> lane) & 1U) - 1;
  }
  return table;
}();

// Two masks of two lanes, as one of four.
Int4 joined(const std::array<Long2, 2>& halves) {
  return __builtin_shufflevector(std::bit_cast<Int4>(halves[0]), std::bit_cast<Int4>(halves[1]), 0, 2, 4, 6);
}

}  // namespace

Cursor::Cursor(const Tree& tree) : tree_(&tree) {
  neighbours_.attach(tree);
  exchange.probes = {};
}

std::uint32_t Cursor::step(Step which) {
  if (which >= Step::kFirstNearest) return first_of_nearest(which == Step::kFirstNearestOfAll);
  if (which == Step::kNextNearest) {
    take_accepted();
    return next_of_nearest();
  }
  if (which == Step::kFirstWithin) {
    neighbours_.start(exchange.probes, exchange.lanes);
  } else {
    neighbours_.drop(~exchange.lanes);
  }
  const std::uint32_t size = neighbours_.next(exchange.batch);
  exchange.has_more = neighbours_.is_done() ? 0 : 1;
  return size;
}

std::uint32_t Cursor::first_of_nearest(bool accepts_all) {
  NearestFour::Answers answers{Uint4{} + ecs::kNoId, exchange.lanes};
  if (accepts_all) {
    answers.open_lanes = neighbours_.start(exchange.probes, exchange.lanes);
    if (answers.open_lanes != 0 && !neighbours_.is_rounded()) {
      answers = four_.find(*tree_, neighbours_.centres(), neighbours_.radii(), answers.open_lanes);
    }
    store(exchange.nearest.data(), answers.ids);
    if (answers.open_lanes == 0) return exchange.has_more = 0;
  }
  accepts_all_ = accepts_all;
  best_ids_ = answers.ids;
  start_nearest(answers.open_lanes);
  return next_of_nearest();
}

std::uint32_t Cursor::next_of_nearest() {
  batch_size_ = next_of_rounds();
  if (batch_size_ == 0) batch_size_ = next_of_walks();
  if (batch_size_ == 0) finish_nearest();
  return exchange.has_more = batch_size_;
}

void Cursor::start_nearest(std::uint32_t lanes) {
  best_gaps_ = {Double2{} + kFar, Double2{} + kFar};
  round_.centre = exchange.probes.centre;
  round_radius_ = guess_;
  rounds_ = 0;
  is_walking_ = false;
  start_round(lanes);
  asking_ = in_round_;
  is_rounded_ = neighbours_.is_rounded();
  to_walk_ = guess_ == 0 ? std::exchange(in_round_, 0) : 0;
}

void Cursor::start_round(std::uint32_t lanes) {
  std::array<Long2, 2> is_short;
  for (std::uint32_t half = 0; half < 2; ++half) {
    // A range that is only a little larger saves a round. A NaN one is passed on, to be refused.
    const auto range = load<Double2>(&exchange.probes.radius[2 * half]);
    is_short[half] = std::bit_cast<Long2>(range > 1.25 * round_radius_);
    store(&round_.radius[2 * half], choose(is_short[half], Double2{} + round_radius_, range));
  }
  short_of_range_ = bits_of(joined(is_short));
  in_round_ = neighbours_.start(round_, lanes);
  shown_ = 0;
}

std::uint32_t Cursor::lanes_with_answers() const { return bits_of(best_ids_ != ecs::kNoId); }

// Lets each lane in `lanes` take the entity in its own slot, if that is nearer than its best so far.
[[gnu::always_inline]] inline void Cursor::offer(Uint4 slots, Int4 lanes) {
  const Tree& tree = *tree_;
  std::array<Double2, 2> gaps;
  std::array<Long2, 2> is_less;
  std::array<Long2, 2> is_equal;
  for (std::uint32_t half = 0; half < 2; ++half) {
    const Sphere first = tree.sphere(slots[2 * half]);
    const Sphere second = tree.sphere(slots[(2 * half) + 1]);
    const auto squared = [&](std::uint32_t axis) {
      const Double2 offset = load<Double2>(&exchange.probes.centre[axis][2 * half]) -
                             Double2{first.centre[axis], second.centre[axis]};
      return offset * offset;
    };
    Double2 gap = squared(0) + squared(1);
    if (tree.dimensions == 3) gap += squared(2);
    if (tree.has_radii) gap = Double2{gap_squared(gap[0], first.radius), gap_squared(gap[1], second.radius)};
    gaps[half] = gap;
    is_less[half] = std::bit_cast<Long2>(gap < best_gaps_[half]);
    is_equal[half] = std::bit_cast<Long2>(gap == best_gaps_[half]);
  }
  const Uint4 ids{tree.id(slots[0]), tree.id(slots[1]), tree.id(slots[2]), tree.id(slots[3])};
  const Int4 wins = lanes & (joined(is_less) | (joined(is_equal) & (ids < best_ids_)));
  best_ids_ = choose(wins, ids, best_ids_);
  best_slots_ = choose(wins, slots, best_slots_);
  best_gaps_[0] = choose(__builtin_shufflevector(wins, wins, 0, 0, 1, 1), gaps[0], best_gaps_[0]);
  best_gaps_[1] = choose(__builtin_shufflevector(wins, wins, 2, 2, 3, 3), gaps[1], best_gaps_[1]);
}

template <std::uint32_t kDimensions>
bool Cursor::take_clear_winners() {
  // A key is a distance whose lowest bits have given way to a place in the batch.
  constexpr std::uint32_t kPlaces = Batch::kRoom - 1;
  static_assert(std::has_single_bit(Batch::kRoom) && Batch::kRoom > 2 * kUlps);
  const Quad* quads = tree_->quads.data();
  const std::array<Float4, 3> centres = neighbours_.centres();
  const std::uint32_t* entries = exchange.batch.entries.data();
  Uint4 first = ~Uint4{};
  Uint4 second = first;
  Uint4 place{};
  for (std::uint32_t i = 0; i < batch_size_; ++i, place += 1) {
    const Uint4 squares =
        SlotWords(quads, entries[i] >> Batch::kLaneBits).distances_squared<kDimensions>(centres);
    const Uint4 key = (squares & ~kPlaces) | place |
                      load<Uint4>(&kOutsideOf[entries[i] & exchange.accepted[i] & kAllLanes]);
    second = least(second, greatest(first, key));
    first = least(first, key);
  }
  const Int4 has_one = first != ~Uint4{};
  if (bits_of(has_one & (second - first < 2 * Batch::kRoom)) != 0) return false;
  const Uint4 places = first & kPlaces & std::bit_cast<Uint4>(has_one);
  const Uint4 winners{entries[places[0]], entries[places[1]], entries[places[2]], entries[places[3]]};
  offer(winners >> Batch::kLaneBits, has_one);
  return true;
}

void Cursor::take_accepted() {
  if (!tree_->has_radii && !is_rounded_ &&
      (tree_->dimensions == 2 ? take_clear_winners<2>() : take_clear_winners<3>())) {
    return;
  }
  for (std::uint32_t i = 0; i < batch_size_; ++i) {
    const std::uint32_t entry = exchange.batch.entries[i];
    const std::uint32_t lanes = entry & exchange.accepted[i] & kAllLanes;
    if (lanes != 0) offer(Uint4{} + (entry >> Batch::kLaneBits), mask_of(lanes));
  }
}

std::uint32_t Cursor::next_of_rounds() {
  while (in_round_ != 0) {
    if (shown_ > kCrowd) {
      const std::uint32_t lanes = in_round_ & lanes_with_answers();
      neighbours_.drop(lanes);
      in_round_ ^= lanes;
      to_walk_ |= lanes;
    }
    if (const std::uint32_t size = neighbours_.next(exchange.batch); size != 0) {
      shown_ += size;
      return size;
    }
    const std::uint32_t open = std::exchange(in_round_, 0) & short_of_range_ & ~lanes_with_answers();
    if (open == 0) break;
    round_radius_ *= 2;
    if (++rounds_ < kMaxRounds) {
      start_round(open);
    } else {
      to_walk_ |= open;
    }
  }
  return 0;
}

std::uint32_t Cursor::next_of_walks() {
  const Tree& tree = *tree_;
  while (to_walk_ != 0) {
    const std::uint32_t lane = std::countr_zero(to_walk_);
    const Sphere sphere{centre_of(exchange.probes, lane), exchange.probes.radius[lane]};
    const Ranked best{best_gaps_[lane / 2][lane % 2], best_ids_[lane]};
    const Ranked limit = best.id == ecs::kNoId ? limit_within(sphere.radius) : best;
    if (!std::exchange(is_walking_, true)) walk_.start(tree);
    const auto bounds_of = [&](const Node& node) { return gaps_squared(tree, node, sphere.centre); };
    while (const std::optional<Slot> first = walk_.next(tree, limit, bounds_of)) {
      std::uint32_t size = 0;
      for (Slot slot = *first; slot < *first + kLeafSlots; ++slot) {
        exchange.batch.ids[size] = tree.id(slot);
        exchange.batch.entries[size] = (slot << Batch::kLaneBits) | (1U << lane);
        size += !tree.is_empty(slot) && overlap(sphere, tree.sphere(slot)) ? 1 : 0;
      }
      if (size != 0) return size;
    }
    is_walking_ = false;
    to_walk_ &= to_walk_ - 1;
  }
  return 0;
}

void Cursor::finish_nearest() {
  store(exchange.nearest.data(), best_ids_);
  if (asking_ == 0) return;
  if (accepts_all_) four_.remember(*tree_, best_slots_, asking_ & lanes_with_answers());
  const auto needed = [&](std::uint32_t half, Int4 asks) {
    const auto range = load<Double2>(&exchange.probes.radius[2 * half]);
    return choose(asks, least(best_gaps_[half], range * range), Double2{});
  };
  const Int4 asks = mask_of(asking_);
  const Double2 farther = greatest(needed(0, __builtin_shufflevector(asks, asks, 0, 0, 1, 1)),
                                   needed(1, __builtin_shufflevector(asks, asks, 2, 2, 3, 3)));
  const double farthest = greatest(farther, __builtin_shufflevector(farther, farther, 1, 0))[0];
  // Most searches should end in their first round, so the guess follows recent answers from a little above.
  const double enough = 1.4 * std::sqrt(farthest);
  const bool starts_anew = guess_ == 0 || shown_ > kCrowd;
  guess_ = starts_anew ? enough : (0.875 * guess_) + (0.125 * enough);
  if (guess_ == kFar) guess_ = 0;
}

}  // namespace parvi::spatial
