#pragma once

#include <array>
#include <cstdint>

#include "spatial/tree.hpp"

namespace parvi::spatial {

// Finds the nearest entity to each of four points in one walk, in f32, where any entity will do.
//
// The answers of the search before bound the distance, so it is fast when the points come in a spatial order.
// It answers a lane only if no rounding could change the answer, and leaves the others to an exact search.
class NearestFour {
 public:
  struct Answers {
    // kNoId in a lane that has nothing in range, did not ask, or is open.
    Uint4 ids;
    std::uint32_t open_lanes;
  };

  // The tree must have been swept, and must not be rounded or empty. The points in `lanes` are finite, and
  // their ranges are not negative or NaN.
  Answers find(const Tree& tree, const std::array<Float4, 3>& points, Float4 ranges, std::uint32_t lanes);

  // Takes the answers of an exact search as bounds for the next.
  void remember(const Tree& tree, Uint4 slots, std::uint32_t lanes);

 private:
  // A walk that needs more has points that are far apart, or a bound that is too loose.
  static constexpr std::uint32_t kMaxNodes = 64;
  static constexpr std::uint32_t kMaxLeaves = 48;
  static constexpr std::uint32_t kLongestPause = 63;

  template <std::uint32_t kDimensions>
  Answers find_in(const Tree& tree, const std::array<Float4, 3>& points, Float4 ranges, std::uint32_t lanes);
  // How far from each point its answer can be.
  template <std::uint32_t kDimensions>
  [[nodiscard]] Float4 limits_for(std::array<Float4, 3> points, Float4 ranges) const;
  // No less than the distance from each point to the surface of the remembered entity in its own lane.
  template <std::uint32_t kDimensions>
  [[nodiscard]] Float4 distances_at_most(const std::array<Float4, 3>& points) const;

  // Four entities of the tree, if `has_last_`.
  std::array<Float4, 3> last_at_{};
  Float4 last_radii_{};
  bool has_last_ = false;
  // A ball in which a walk has found nothing, in every lane. A search inside it needs no walk.
  std::array<Float4, 3> empty_centre_{};
  Float4 empty_radius_{};
  // After walks that were too long, this many searches are left open without a try.
  std::uint32_t pause_ = 0;
  std::uint32_t next_pause_ = 0;
};

}  // namespace parvi::spatial
