#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ecs/types.hpp"

// All that cpp/kernel knows of this folder. It holds no code, since the two ship as different parts.
namespace parvi::spatial {

// Four spheres, an element for each lane. In two dimensions z is 0.
struct Probes {
  std::array<std::array<double, 4>, 3> centre;
  std::array<double, 4> radius;
};

// Entities, each with the lanes that it is for.
struct Batch {
  static constexpr std::uint32_t kRoom = 512;
  static constexpr std::uint32_t kLaneBits = 4;

  std::array<ecs::Id, kRoom> ids;
  // A slot, above a bit for each lane.
  std::array<std::uint32_t, kRoom> entries;
};

// A search goes in steps, each of which returns the size of a batch. Compiled code imports the function that
// takes one, as `spatial_step(cursor, step)`. It may leave off at any time.
enum class Step : std::uint32_t {
  kNextWithin,
  kFirstWithin,
  kNextNearest,
  kFirstNearest,
  // As kFirstNearest, from code that accepts every entity. It mostly needs no batch.
  kFirstNearestOfAll,
};

// What compiled code and a cursor pass each other. It lies at the cursor's address.
struct Exchange {
  // The code writes these before its first step.
  Probes probes;
  // Before each step: a bit for each lane that still asks.
  std::uint32_t lanes;
  // After a step: whether there is more to do.
  std::uint32_t has_more;
  // After the last step of a search for the nearest: the answers, or kNoId.
  std::array<ecs::Id, 4> nearest;
  Batch batch;
  // In a search for the nearest, the code writes here which lanes accept each entity of the batch.
  std::array<std::uint32_t, Batch::kRoom> accepted;
};

inline constexpr std::uint32_t kCursorBytes = 37 * 1024;
inline constexpr std::uint32_t kCursorAlignment = 64;

// An index, as a job sees it.
class Searchable {
 public:
  // Comes first in each run, on the owner's thread.
  virtual void sweep() = 0;
  // Makes a fresh cursor in kCursorBytes, on any thread.
  virtual void make_cursor(std::byte* room) const = 0;
  [[nodiscard]] virtual std::uint32_t slot_count() const = 0;
  // The id that each slot was given. `out` needs room for three more.
  virtual void list_ids(ecs::Id* out) const = 0;

 protected:
  ~Searchable() = default;
};

}  // namespace parvi::spatial
