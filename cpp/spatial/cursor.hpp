#pragma once

#include <array>
#include <cstdint>

#include "spatial/nearest_four.hpp"
#include "spatial/nearest_walk.hpp"
#include "spatial/neighbours.hpp"

namespace parvi::spatial {

// Serves one search of a compiled system on one thread: see exchange.hpp.
//
// The code measures no distance itself, so its answers are those of search.hpp.
class Cursor {
 public:
  // The tree must have been swept.
  explicit Cursor(const Tree& tree);

  // For the nearest, the batches hold the nearest that each lane accepts, and any number of others.
  std::uint32_t step(Step which);

  // First, so that compiled code finds it at the cursor's address.
  Exchange exchange;

 private:
  // A search for the nearest looks within a radius that it doubles at most this often, and then walks the
  // tree.
  static constexpr std::uint32_t kMaxRounds = 5;
  // A lane that has an answer also walks the tree once a round has shown this many, which may be on one
  // point.
  static constexpr std::uint32_t kCrowd = 256;

  std::uint32_t first_of_nearest(bool accepts_all);
  std::uint32_t next_of_nearest();
  void start_nearest(std::uint32_t lanes);
  void start_round(std::uint32_t lanes);
  void take_accepted();
  // Picks each lane's nearest in f32. Returns false, having taken none, if some other is about as near.
  template <std::uint32_t kDimensions>
  [[nodiscard]] bool take_clear_winners();
  void offer(Uint4 slots, Int4 lanes);
  [[nodiscard]] std::uint32_t lanes_with_answers() const;
  [[nodiscard]] std::uint32_t next_of_rounds();
  [[nodiscard]] std::uint32_t next_of_walks();
  void finish_nearest();

  const Tree* tree_;
  Neighbours neighbours_;
  NearestFour four_;

  // The radius of the first round, learnt from the answers before. At zero there are no rounds.
  double guess_ = 0;
  Probes round_;
  double round_radius_;
  std::uint32_t rounds_;
  std::uint32_t shown_;
  std::uint32_t batch_size_;
  // The lanes that have a search, those in the present round, and those that are to walk.
  std::uint32_t asking_;
  std::uint32_t in_round_;
  std::uint32_t to_walk_;
  // The lanes whose range is beyond the round's radius.
  std::uint32_t short_of_range_;
  bool is_walking_;
  bool is_rounded_;
  NearestWalk walk_;
  // For each lane, the squared gap to the best so far, its id and its slot.
  std::array<Double2, 2> best_gaps_;
  Uint4 best_ids_;
  Uint4 best_slots_{};
  bool accepts_all_;
};

static_assert(sizeof(Cursor) <= kCursorBytes);

}  // namespace parvi::spatial
