#pragma once

#include <cstdint>
#include <span>

#include "ecs/bitset.hpp"

namespace parvi::ecs {

// When the id of a destroyed entity may be handed out again.
enum class Reuse : std::uint8_t { kAtOnce, kAfterFlush };

// Components are sorted into this many classes, by index. An entity remembers the classes that it has ever
// touched, so destroying it visits a few components and not all of them.
inline constexpr std::uint32_t kComponentClasses = 32;

inline std::uint32_t class_bit(std::uint32_t component) { return 1U << (component % kComponentClasses); }

// Ids, generations and liveness. Freed ids are reused last in, first out.
class Entities {
 public:
  [[nodiscard]] bool reserve(std::uint32_t capacity) {
    return slots_.reserve_exactly(capacity) && alive_.reserve(capacity);
  }

  // The id that the next spawn will use.
  [[nodiscard]] Id next() const { return first_free_ == kNoId ? slots_.size() : first_free_; }

  // The highest id that the next `count` spawns will use, for a count above zero.
  [[nodiscard]] std::uint64_t highest_of_next(std::uint32_t count) const {
    if (count > free_count_) return std::uint64_t{slots_.size()} + (count - free_count_) - 1;
    Id highest = 0;
    for_each_next_reused(count, [&highest](Id id) { highest = std::max(highest, id); });
    return highest;
  }

  // Visits those of the next `count` ids that have been used before.
  template <typename Visit>
  void for_each_next_reused(std::uint32_t count, const Visit& visit) const {
    for (Id id = first_free_; id != kNoId && count > 0; id = slots_[id].link, --count) visit(id);
  }

  Id create() {
    Id id = first_free_;
    if (id == kNoId) {
      id = slots_.size();
      slots_.push_reserved({});
    } else {
      first_free_ = slots_[id].link;
      --free_count_;
      slots_[id] = {.generation = slots_[id].generation + 1, .link = 0};
    }
    alive_.set(id);
    ++version_;
    return id;
  }

  void release(Id id, Reuse reuse) {
    alive_.clear(id);
    ++version_;
    if (reuse == Reuse::kAtOnce) {
      push_free(id);
    } else {
      slots_[id].link = first_held_;
      first_held_ = id;
    }
  }

  // Frees the ids that were held back.
  void flush() {
    while (first_held_ != kNoId) push_free(std::exchange(first_held_, slots_[first_held_].link));
  }

  void reset() {
    slots_.clear();
    alive_.clear_all();
    first_free_ = first_held_ = kNoId;
    free_count_ = 0;
    ++version_;
  }

  // Replaces all generations and both lists, each of which starts with the id that leaves it first. The ids
  // that are then neither alive nor listed must be revived. There must be room for all.
  void rewrite(std::span<const std::uint32_t> generations, std::span<const Id> free,
               std::span<const Id> held) {
    slots_.truncate(generations.size());
    while (slots_.size() < generations.size()) slots_.push_reserved({});
    for (Id id = 0; id < slots_.size(); ++id) slots_[id].generation = generations[id];
    first_free_ = first_held_ = kNoId;
    free_count_ = 0;
    for (std::size_t i = free.size(); i-- > 0;) push_free(free[i]);
    for (std::size_t i = held.size(); i-- > 0;) slots_[held[i]].link = std::exchange(first_held_, held[i]);
    ++version_;
  }

  void revive(Id id) {
    slots_[id].link = 0;
    alive_.set(id);
    ++version_;
  }

  // The first of the free or of the held ids, and the one after a listed id. Each list ends with kNoId.
  [[nodiscard]] Id first_dead(Reuse reuse) const {
    return reuse == Reuse::kAtOnce ? first_free_ : first_held_;
  }
  [[nodiscard]] Id next_dead(Id id) const { return slots_[id].link; }
  [[nodiscard]] std::uint32_t free_count() const { return free_count_; }

  void note_component(Id id, std::uint32_t component) { note_classes(id, class_bit(component)); }

  void note_classes(Id id, std::uint32_t classes) { slots_[id].link |= classes; }

  [[nodiscard]] std::uint32_t classes(Id id) const { return slots_[id].link; }
  [[nodiscard]] std::uint32_t generation(Id id) const { return slots_[id].generation; }
  [[nodiscard]] const Bitset& alive() const { return alive_; }
  // One more than the highest id ever used.
  [[nodiscard]] std::uint32_t extent() const { return slots_.size(); }
  [[nodiscard]] std::uint64_t version() const { return version_; }

  // Whether every id is alive, free or held, and only one of these.
  [[nodiscard]] bool is_consistent() const;

 private:
  struct Slot {
    std::uint32_t generation = 0;
    // While the entity lives, its component classes. Afterwards, the next free or held id.
    std::uint32_t link = 0;
  };

  void push_free(Id id) {
    slots_[id].link = first_free_;
    first_free_ = id;
    ++free_count_;
  }

  Vector<Slot> slots_;
  Bitset alive_;
  Id first_free_ = kNoId;
  Id first_held_ = kNoId;
  std::uint32_t free_count_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace parvi::ecs
