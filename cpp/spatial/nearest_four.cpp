#include "spatial/nearest_four.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <span>
#include <utility>

namespace parvi::spatial {
namespace {

// More than the relative error of a distance in f32, and than the absolute one where its square underflows.
constexpr float kRounding = 0x1p-20F;
constexpr float kUnderflow = 1e-18F;

constexpr Uint4 kNoIds = Uint4{} + ecs::kNoId;

Float4 raised(Float4 distances) { return (distances * (1 + kRounding)) + kUnderflow; }

Float4 rotated(Float4 lanes) { return __builtin_shufflevector(lanes, lanes, 1, 2, 3, 0); }

// One point and the square of its limit, in every lane.
struct Ball {
  std::array<Float4, 3> centre;
  Float4 limit_squared;

  // From the centre to each child of a node, or NaN for a missing one.
  template <std::uint32_t kDimensions>
  [[nodiscard]] Float4 gaps_squared(const Node& node) const {
    Float4 sum{};
    for (std::uint32_t axis = 0; axis < kDimensions; ++axis) {
      const Float4 gap =
          least(node.axes[axis].high, greatest(node.axes[axis].low, centre[axis])) - centre[axis];
      sum = axis == 0 ? gap * gap : sum + (gap * gap);
    }
    return sum;
  }
};

template <std::uint32_t kDimensions>
Float4 distances_between(const std::array<Float4, 3>& a, const std::array<Float4, 3>& b) {
  Float4 sum{};
  for (std::uint32_t axis = 0; axis < kDimensions; ++axis) {
    const Float4 gap = a[axis] - b[axis];
    sum = axis == 0 ? gap * gap : sum + (gap * gap);
  }
  return square_root(sum);
}

// For each point, lower bounds on the distances to the two nearest surfaces, and the slot of the first.
struct Ranking {
  Float4 first = splat(kInfinity);
  Float4 second = splat(kInfinity);
  Uint4 slots{};
};

template <std::uint32_t kDimensions>
Ranking rank(const Tree& tree, std::span<const std::uint32_t> leaves, const std::array<Float4, 3>& points) {
  static constexpr std::array<float, kLeafSlots> kNoRadii{};
  Ranking ranking;
  for (const std::uint32_t leaf : leaves) {
    const Quad* quads = &tree.quads[leaf * kLeafQuads];
    const float* radii = tree.has_radii ? &tree.radii[leaf * kLeafSlots] : kNoRadii.data();
    Uint4 slot = Uint4{} + (leaf * kLeafSlots);
    for (std::uint32_t i = 0; i < kLeafSlots; ++i, slot += 1) {
      // A square that has overflowed is no lower bound.
      const Uint4 squares = least(SlotWords(quads, i).distances_squared<kDimensions>(points),
                                  std::bit_cast<Uint4>(splat(FLT_MAX)));
      const Float4 distances = (square_root(std::bit_cast<Float4>(squares)) * (1 - kRounding)) - radii[i];
      ranking.slots = choose(distances < ranking.first, slot, ranking.slots);
      ranking.second = least(ranking.second, greatest(ranking.first, distances));
      ranking.first = least(ranking.first, distances);
    }
  }
  return ranking;
}

}  // namespace

void NearestFour::remember(const Tree& tree, Uint4 slots, std::uint32_t lanes) {
  has_last_ = lanes != 0;
  if (!has_last_) return;
  slots = choose(mask_of(lanes), slots, Uint4{} + slots[std::countr_zero(lanes)]);
  const auto each = [slots](const auto& read) {
    return Float4{read(slots[0]), read(slots[1]), read(slots[2]), read(slots[3])};
  };
  for (std::uint32_t axis = 0; axis < tree.dimensions; ++axis) {
    last_at_[axis] = each([&](Slot slot) { return tree.coordinate(slot, axis); });
  }
  if (tree.has_radii) last_radii_ = each([&](Slot slot) { return tree.radii[slot]; });
}

template <std::uint32_t kDimensions>
Float4 NearestFour::distances_at_most(const std::array<Float4, 3>& points) const {
  return raised(distances_between<kDimensions>(points, last_at_)) - last_radii_;
}

template <std::uint32_t kDimensions>
Float4 NearestFour::limits_for(std::array<Float4, 3> points, Float4 ranges) const {
  Float4 limits = raised(ranges);
  if (!has_last_) return limits;
  // Four turns bring each point past each remembered entity, and back to its own lane.
  for (std::uint32_t turn = 0; turn < kLanes; ++turn) {
    limits = rotated(least(limits, greatest(distances_at_most<kDimensions>(points), Float4{})));
    for (std::uint32_t axis = 0; axis < kDimensions; ++axis) points[axis] = rotated(points[axis]);
  }
  return raised(limits);
}

template <std::uint32_t kDimensions>
NearestFour::Answers NearestFour::find_in(const Tree& tree, const std::array<Float4, 3>& points,
                                          Float4 ranges, std::uint32_t lanes) {
  const Float4 limits = limits_for<kDimensions>(points, ranges);
  const Float4 limits_squared = choose(mask_of(lanes), limits * limits, splat(-1));
  std::array<Ball, kLanes> balls{};
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    for (std::uint32_t axis = 0; axis < kDimensions; ++axis)
      balls[lane].centre[axis] = splat(points[axis][lane]);
    balls[lane].limit_squared = splat(limits_squared[lane]);
  }

  // Breadth first, so that no node waits for the one before it. The leaves come last, in the same queue.
  std::array<std::uint32_t, (kLanes * kMaxNodes) + kLanes> queue;
  queue[0] = tree.root;
  std::uint32_t* next = queue.data();
  std::uint32_t* end = next + 1;
  const std::uint32_t* nodes_end = nullptr;
  const Node* nodes = tree.nodes.data();
  const std::uint32_t bottom_nodes = tree.bottom_nodes;
  Float4 nearest_skipped = splat(FLT_MAX);
  for (; next != end && next != nodes_end && next != &queue[kMaxNodes]; ++next) {
    if (nodes_end == nullptr && *next < bottom_nodes) nodes_end = end;
    const Node& node = nodes[*next];
    const auto meets = [&](const Ball& ball) {
      return ball.gaps_squared<kDimensions>(node) <= ball.limit_squared;
    };
    const Int4 is_met = (meets(balls[0]) | meets(balls[1])) | (meets(balls[2]) | meets(balls[3]));
    nearest_skipped =
        least(nearest_skipped, choose(is_met, splat(FLT_MAX), balls[0].gaps_squared<kDimensions>(node)));
    end = append(end, node.first_child, bits_of(is_met));
  }
  if (next == end) {
    empty_centre_ = balls[0].centre;
    empty_radius_ = square_root(least_lane(nearest_skipped)) * (1 - kRounding);
    has_last_ = false;
    next_pause_ = 0;
    return {kNoIds, 0};
  }
  if (next != nodes_end || end > next + kMaxLeaves) {
    pause_ = std::exchange(next_pause_, std::min((2 * next_pause_) + 1, kLongestPause));
    return {kNoIds, lanes};
  }
  next_pause_ = 0;

  const auto [first, second, slots] = rank<kDimensions>(tree, {next, end}, points);
  const std::uint32_t may_have_one = lanes & bits_of(first <= raised(ranges));
  remember(tree, slots, may_have_one);
  const Float4 at_most = distances_at_most<kDimensions>(points);
  const Int4 is_clear = mask_of(may_have_one) & (second > raised(greatest(at_most, Float4{}))) &
                        (at_most < ranges * (1 - kRounding));
  const Uint4 ids{tree.id(slots[0]), tree.id(slots[1]), tree.id(slots[2]), tree.id(slots[3])};
  return {choose(is_clear, ids, kNoIds), may_have_one & ~bits_of(is_clear)};
}

NearestFour::Answers NearestFour::find(const Tree& tree, const std::array<Float4, 3>& points, Float4 ranges,
                                       std::uint32_t lanes) {
  const Float4 from_centre = tree.dimensions == 2 ? distances_between<2>(points, empty_centre_)
                                                  : distances_between<3>(points, empty_centre_);
  lanes &= ~bits_of(raised(from_centre + ranges) < empty_radius_);
  if (lanes == 0) return {kNoIds, 0};
  if (pause_ > 0) {
    --pause_;
    return {kNoIds, lanes};
  }
  return tree.dimensions == 2 ? find_in<2>(tree, points, ranges, lanes)
                              : find_in<3>(tree, points, ranges, lanes);
}

}  // namespace parvi::spatial
