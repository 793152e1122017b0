#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ecs/world.hpp"
#include "spatial/exchange.hpp"
#include "spatial/hilbert.hpp"
#include "spatial/tree.hpp"

namespace parvi::spatial {

// @shared SpatialScalar
enum class Scalar : std::uint32_t { kF32, kF64, kI8, kU8, kI16, kU16, kI32, kU32 };

// Where one number of each entity is kept. Every match of the index's query has the component.
struct Field {
  std::uint32_t component;
  std::uint32_t column;
  Scalar scalar;
  // Bytes from the start of a row to the number, and from one row to the next.
  std::uint32_t offset;
  std::uint32_t stride;
};

// The places that the matches of one query had at the last update. search.hpp, pairs.hpp and cursor.hpp ask
// it.
class Index final : public Searchable, private ecs::RewindListener {
 public:
  // `fields` has one for each dimension, and then the radius if there is one.
  Index(ecs::World& world, std::uint32_t dimensions, std::span<const Field> fields);

  // Leaves out an entity whose place is not finite, or whose radius is not finite or is negative.
  // Returns false when memory runs out, which leaves the index empty.
  [[nodiscard]] bool update(ecs::Query& query);

  [[nodiscard]] ecs::World& world() const { return world_; }
  [[nodiscard]] const Tree& tree() const { return tree_; }

  // Whether a slot holds an entity that has lived ever since the update.
  [[nodiscard]] bool holds(Slot slot) const {
    const ecs::Entities& entities = world_.entities();
    return !tree_.is_empty(slot) &&
           (entities.death_version() == swept_version_ || entities.lives(tree_.id(slot), generation(slot)));
  }

  // Names components that every match of the query has. Returns false when memory runs out.
  [[nodiscard]] bool require(std::span<const std::uint32_t> components);
  // Whether each entity that it holds still has those. A compiled system then need not ask.
  [[nodiscard]] bool is_intact();

  // Empties the slots of entities that have died, so that the tree alone gives the right answers.
  void sweep() override;
  void make_cursor(std::byte* room) const override;
  [[nodiscard]] std::uint32_t slot_count() const override { return tree_.count; }
  void list_ids(Id* out) const override;

 private:
  struct Column {
    const std::byte* first;
    std::size_t stride;
    Scalar scalar;

    [[nodiscard]] float f32(Id id) const { return load<float>(first + (id * stride)); }
    [[nodiscard]] double number(Id id) const;
  };

  void before_rewind() override { sweep(); }

  [[nodiscard]] std::uint32_t generation(Slot slot) const {
    return tree_.dimensions == 2 ? tree_.words(slot).at<std::uint32_t>(2) : generations_[slot];
  }
  [[nodiscard]] std::uint64_t required_version() const;
  [[nodiscard]] bool rebuild(std::span<Id> ids);
  [[nodiscard]] Sphere read_sphere(Id id) const;
  // Returns true if all are f32 and finite.
  bool read_items(std::span<const Id> ids, Item* items) const;
  [[nodiscard]] std::span<Id> keep_valid(std::span<Id> ids);
  void fill_slots(std::uint32_t slots);

  ecs::World& world_;
  std::array<Field, 4> fields_{};
  std::uint32_t field_count_;
  bool is_all_f32_;
  // Set for each update.
  std::array<Column, 4> columns_{};

  Tree tree_;
  // By slot, in three dimensions.
  Buffer<std::uint32_t> generations_;
  // The `death_version` of the world's entities at which every slot was known to be alive or empty.
  std::uint64_t swept_version_ = 0;
  Vector<const ecs::Component*> required_;
  // The sum of their versions at which the index was last known to be intact.
  std::uint64_t intact_version_ = 0;
};

}  // namespace parvi::spatial
