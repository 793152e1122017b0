#pragma once

#include <cstdint>
#include <span>

#include "ecs/bitset.hpp"
#include "ecs/stretches.hpp"

namespace parvi::ecs {

// When the id of a destroyed entity may be handed out again.
// @shared
enum class Reuse : std::uint8_t { kAtOnce, kAfterFlush };

// Components are sorted into this many buckets, by index. An entity remembers the buckets that it has ever
// touched, so destroying it visits a few components and not all of them. See also Occupancy.
inline constexpr std::uint32_t kComponentBuckets = 32;

inline std::uint32_t bucket_bit(std::uint32_t component) { return 1U << (component % kComponentBuckets); }

// Ids, generations and liveness. Freed ids are reused last in, first out.
class Entities {
 public:
  [[nodiscard]] bool reserve(std::uint32_t capacity) {
    return generations_.reserve_exactly(capacity) && links_.reserve_exactly(capacity) &&
           alive_.reserve(capacity);
  }

  // The id that the next spawn will use.
  [[nodiscard]] Id next() const { return first_free_ == kNoId ? extent() : first_free_; }

  // The highest id that the next `count` spawns will use, for a count above zero.
  [[nodiscard]] std::uint64_t highest_of_next(std::uint32_t count) const {
    if (count > free_count_) return std::uint64_t{extent()} + (count - free_count_) - 1;
    return count == 1 ? first_free_ : highest_of_reused(count);
  }

  // Visits those of the next `count` ids that have been used before.
  template <typename Visit>
  void for_each_next_reused(std::uint32_t count, const Visit& visit) const {
    for (Id id = first_free_; id != kNoId && count > 0; id = links_[id], --count) visit(id);
  }

  [[gnu::always_inline]] Id create(std::uint32_t buckets = 0) {
    Id id = first_free_;
    if (id == kNoId) {
      id = append();
    } else {
      first_free_ = links_[id];
      --free_count_;
    }
    ++generations_[id];
    links_[id] = buckets;
    alive_.set(id);
    ++birth_version_;
    return id;
  }

  // Fills `ids` with what as many calls of create would return.
  void create_many(std::span<Id> ids);

  void release(Id id, Reuse reuse) {
    alive_.clear(id);
    ++death_version_;
    if (reuse == Reuse::kAtOnce) {
      push_free(id);
    } else {
      links_[id] = first_held_;
      first_held_ = id;
    }
  }

  // As a release of each id in turn. None may be listed twice.
  void release(const Stretch& stretch, Reuse reuse);

  // Frees the ids that were held back.
  void flush() {
    while (first_held_ != kNoId) push_free(std::exchange(first_held_, links_[first_held_]));
  }

  void reset() {
    generations_.clear();
    links_.clear();
    alive_.clear_all();
    first_free_ = first_held_ = kNoId;
    free_count_ = 0;
    ++death_version_;
  }

  // Replaces all generations and both lists, each of which starts with the id that leaves it first. The ids
  // that are then neither alive nor listed must be revived. There must be room for all.
  void rewrite(std::span<const std::uint32_t> generations, std::span<const Id> free,
               std::span<const Id> held) {
    generations_.truncate(generations.size());
    links_.truncate(generations.size());
    while (extent() < generations.size()) append();
    std::ranges::copy(generations, generations_.begin());
    first_free_ = first_held_ = kNoId;
    free_count_ = 0;
    for (std::size_t i = free.size(); i-- > 0;) push_free(free[i]);
    for (std::size_t i = held.size(); i-- > 0;) links_[held[i]] = std::exchange(first_held_, held[i]);
    ++death_version_;
  }

  void revive(Id id) {
    links_[id] = 0;
    alive_.set(id);
    ++birth_version_;
  }

  // The first of the free or of the held ids, and the one after a listed id. Each list ends with kNoId.
  [[nodiscard]] Id first_dead(Reuse reuse) const {
    return reuse == Reuse::kAtOnce ? first_free_ : first_held_;
  }
  [[nodiscard]] Id next_dead(Id id) const { return links_[id]; }
  [[nodiscard]] std::uint32_t free_count() const { return free_count_; }

  void note_component(Id id, std::uint32_t component) { links_[id] |= bucket_bit(component); }

  void note_buckets(const Stretch& stretch, std::uint32_t buckets) {
    stretch.for_each([links = links_.data(), buckets](Id id) { links[id] |= buckets; });
  }

  [[nodiscard]] std::uint32_t buckets(const Stretch& stretch) const {
    std::uint32_t all = 0;
    stretch.for_each([&](Id id) { all |= links_[id]; });
    return all;
  }
  [[nodiscard]] std::uint32_t buckets(Id id) const { return links_[id]; }
  [[nodiscard]] std::uint32_t generation(Id id) const { return generations_[id]; }
  [[nodiscard]] const std::uint32_t* generations() const { return generations_.data(); }
  // Takes any number as the id. A restore rewinds generations, so whoever keeps one must hear of restores.
  [[nodiscard]] bool lives(Id id, std::uint32_t generation) const {
    return alive_.test(id) && generations_[id] == generation;
  }
  [[nodiscard]] const Bitset& alive() const { return alive_; }
  // One more than the highest id ever used.
  [[nodiscard]] std::uint32_t extent() const { return links_.size(); }
  [[nodiscard]] std::uint64_t version() const { return birth_version_ + death_version_; }
  // Moves only when an entity may have died.
  [[nodiscard]] std::uint64_t death_version() const { return death_version_; }

  // Whether every id is alive, free or held, and only one of these.
  [[nodiscard]] bool is_consistent() const;

 private:
  // Takes a new id into use. Its generation wraps to 0 at its first spawn.
  Id append() {
    generations_.push_reserved(~std::uint32_t{0});
    links_.push_reserved(0);
    return links_.size() - 1;
  }

  [[nodiscard]] Id highest_of_reused(std::uint32_t count) const;
  // Whether the list that starts at `id` starts with a whole stretch.
  [[nodiscard]] bool heads_whole_word(Id id) const;

  void push_free(Id id) {
    links_[id] = first_free_;
    first_free_ = id;
    ++free_count_;
  }

  Vector<std::uint32_t> generations_;
  // While an entity lives, its component buckets. Afterwards, the next free or held id.
  Vector<std::uint32_t> links_;
  Bitset alive_;
  Id first_free_ = kNoId;
  Id first_held_ = kNoId;
  std::uint32_t free_count_ = 0;
  std::uint64_t birth_version_ = 0;
  std::uint64_t death_version_ = 0;
};

}  // namespace parvi::ecs
