#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "spatial/exchange.hpp"
#include "spatial/nearby.hpp"
#include "spatial/tree.hpp"

namespace parvi::spatial {

inline Point centre_of(const Probes& probes, std::uint32_t lane) {
  return {probes.centre[0][lane], probes.centre[1][lane], probes.centre[2][lane]};
}

// Squares that are computed in f32 are off by fewer units in the last place than this.
inline constexpr std::uint32_t kUlps = 16;

static_assert(Batch::kRoom >= Nearby::kWordLeaves * kLeafSlots);

// Finds what touches four spheres at once, a batch at a time. Each lane meets its entities in the order of
// their slots, whatever the other lanes are.
//
// It is fastest when the spheres themselves come in that order: then the four share most of their answers,
// and the leaves around them are known from the call before.
class Neighbours {
 public:
  // The tree must have been swept, and must not change while this is in use.
  void attach(const Tree& tree);

  // Returns the lanes that it will serve. It drops one whose centre is not finite, or whose radius is
  // negative or NaN. `probes` must stay as they are until the last batch.
  std::uint32_t start(const Probes& probes, std::uint32_t lanes);
  // Returns the size of the next batch, which is zero only at the end.
  std::uint32_t next(Batch& batch) { return is_done() ? 0 : (this->*next_)(batch); }
  [[nodiscard]] bool is_done() const { return (served_ | waiting_) == 0; }
  void drop(std::uint32_t lanes);

  // The spheres as f32, and whether their centres or the tree's places have lost something by that.
  [[nodiscard]] const std::array<Float4, 3>& centres() const { return centre_; }
  [[nodiscard]] Float4 radii() const { return radius_; }
  [[nodiscard]] bool is_rounded() const { return tree_->is_rounded || rounded_ != 0; }

 private:
  // The entities of this many bottom nodes are a home: one walk finds the leaves around all of them.
  static constexpr std::uint32_t kHomeNodes = 2;
  static constexpr std::uint32_t kNoHome = 1U << 30U;
  // A home whose box spans a gap takes in spheres that belong to others, so it serves only this many times.
  static constexpr std::uint32_t kMaxUses = 2 * kHomeNodes * kNodeSlots / kLanes;

  template <std::uint32_t kDimensions, bool kHasRadii>
  std::uint32_t next_of(Batch& batch);
  // Chooses the lanes to serve next.
  template <std::uint32_t kDimensions>
  void serve_next();
  template <std::uint32_t kDimensions>
  [[nodiscard]] std::uint32_t lanes_in_region() const;
  // Looks for a home next to the last one that holds a lane's centre.
  void move_home(std::uint32_t lane);
  void serve_alone(std::uint32_t lane);
  // Takes some of the leaves that are left, and makes a batch of them. Returns kUnsure, having taken none, if
  // f32 cannot decide some case.
  template <std::uint32_t kDimensions, bool kHasRadii>
  std::uint32_t filter(Batch& batch);
  // These two do the same in f64. The first lists the slots that meet the box.
  template <std::uint32_t kDimensions, bool kHasRadii>
  std::uint32_t list_candidates(Slot* slots);
  std::uint32_t filter_exactly(std::span<const Slot> slots, Batch& batch) const;

  const Tree* tree_ = nullptr;
  std::uint32_t (Neighbours::*next_)(Batch&) = nullptr;

  // The spheres, as f32, and those whose centres that changes.
  const Probes* probes_ = nullptr;
  std::array<Float4, 3> centre_;
  Float4 radius_;
  Float4 reach_;
  std::uint32_t rounded_ = 0;

  // The lanes that have yet to be served, those being served, their box, and the first leaf that is left for
  // them.
  std::uint32_t waiting_ = 0;
  std::uint32_t served_ = 0;
  BoxTest box_;
  std::uint32_t next_leaf_ = 0;

  // The region is around the home while `uses_left_` is above zero, and otherwise around a single lane, whose
  // walk may have more leaves to give.
  std::uint32_t home_ = kNoHome;
  std::uint32_t crowded_home_ = kNoHome;
  std::uint32_t uses_left_ = 0;
  Box region_;
  BoxWalk walk_;
  Nearby nearby_;
};

}  // namespace parvi::spatial
