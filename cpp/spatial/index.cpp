#include "spatial/index.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "spatial/cursor.hpp"

namespace parvi::spatial {
namespace {

// Items are read this many at a time on their way to their places.
constexpr std::uint32_t kChunkItems = 256;

std::uint32_t nodes_to_hold(std::size_t count) { return (count + kNodeSlots - 1) / kNodeSlots; }

}  // namespace

Index::Index(ecs::World& world, std::uint32_t dimensions, std::span<const Field> fields)
    : world_(world),
      field_count_(fields.size()),
      is_all_f32_(
          std::ranges::all_of(fields, [](const Field& field) { return field.scalar == Scalar::kF32; })) {
  std::ranges::copy(fields, fields_.begin());
  tree_.dimensions = dimensions;
  tree_.has_radii = fields.size() > dimensions;
  world.listen_for_rewinds(*this);
}

double Index::Column::number(Id id) const {
  const std::byte* at = first + (id * stride);
  switch (scalar) {
    case Scalar::kF32:
      return load<float>(at);
    case Scalar::kI8:
      return load<std::int8_t>(at);
    case Scalar::kU8:
      return load<std::uint8_t>(at);
    case Scalar::kI16:
      return load<std::int16_t>(at);
    case Scalar::kU16:
      return load<std::uint16_t>(at);
    case Scalar::kI32:
      return load<std::int32_t>(at);
    case Scalar::kU32:
      return load<std::uint32_t>(at);
    default:
      return load<double>(at);
  }
}

Sphere Index::read_sphere(Id id) const {
  return {
      {columns_[0].number(id), columns_[1].number(id), tree_.dimensions == 3 ? columns_[2].number(id) : 0},
      tree_.has_radii ? columns_[tree_.dimensions].number(id) : 0};
}

bool Index::read_items(std::span<const Id> ids, Item* items) const {
  const auto [x, y, z, unused] = columns_;
  const ecs::Entities& entities = world_.entities();
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  if (!is_all_f32_) {
    for (const Id id : ids) {
      const Point at = read_sphere(id).centre;
      const std::uint32_t third = tree_.dimensions == 2 ? entities.generation(id) : bits(narrow(at[2]));
      *items++ = Item{bits(narrow(at[0])), bits(narrow(at[1])), third, id};
    }
    return false;
  }

  // The third word is read in the same way, whether it is z or the generation.
  const Column third =
      tree_.dimensions == 3
          ? z
          : Column{reinterpret_cast<const std::byte*>(entities.generations()), sizeof(Id), {}};
  const auto word = [](const Column& column, Id id) {
    return load<std::uint32_t>(column.first + (id * column.stride));
  };
  Uint4 largest{};
  for (const Id id : ids) {
    const Item item{word(x, id), word(y, id), word(third, id), id};
    largest = greatest(largest, item & INT32_MAX);
    *items++ = item;
  }
  bool is_valid = true;
  for (std::uint32_t axis = 0; axis < tree_.dimensions; ++axis) is_valid &= largest[axis] <= bits(FLT_MAX);
  return is_valid;
}

std::span<Id> Index::keep_valid(std::span<Id> ids) {
  std::size_t kept = 0;
  for (const Id id : ids) {
    const auto [centre, radius] = read_sphere(id);
    const std::array numbers{centre[0], centre[1], centre[2], radius};
    if (radius < 0 || !std::ranges::all_of(numbers, [](double value) { return std::isfinite(value); }))
      continue;
    tree_.is_rounded |= std::ranges::any_of(numbers, [](double value) { return narrow(value) != value; });
    ids[kept++] = id;
  }
  return ids.first(kept);
}

bool Index::update(ecs::Query& query) {
  for (std::uint32_t i = 0; i < field_count_; ++i) {
    const Field& field = fields_[i];
    const std::byte* rows = world_.component(field.component).columns.data(field.column);
    columns_[i] = {rows + field.offset, field.stride, field.scalar};
  }
  tree_.count = tree_.bottom_nodes = 0;
  tree_.is_rounded = false;
  swept_version_ = world_.entities().death_version();
  intact_version_ = required_version();
  const ecs::Count count = world_.run(query, ecs::kMaxEntities);
  return count && rebuild({world_.scratch(), *count});
}

bool Index::rebuild(std::span<Id> ids) {
  if (!tree_.quads.fit(nodes_to_hold(ids.size()) * kNodeSlots / kLanes)) return false;
  // Four items take the room of the quad that they become.
  Item* items = reinterpret_cast<Item*>(tree_.quads.data());
  // One test for all. It fails for -0 too, which `keep_valid` then keeps.
  const auto has_valid_radii = [ids, radii = columns_[tree_.dimensions]] {
    std::uint32_t largest = 0;
    for (const Id id : ids) largest = std::max(largest, std::bit_cast<std::uint32_t>(radii.f32(id)));
    return largest <= std::bit_cast<std::uint32_t>(FLT_MAX);
  };
  if (!is_all_f32_ || !read_items(ids, items) || (tree_.has_radii && !has_valid_radii())) {
    ids = keep_valid(ids);
    read_items(ids, items);
  }

  {
    HilbertSort sort(tree_.dimensions);
    if (!sort.count_cells({items, ids.size()})) return false;
    std::array<Item, kChunkItems> chunk;
    for (std::uint32_t first = 0; first < ids.size(); first += kChunkItems) {
      const std::span some = ids.subspan(first, std::min<std::size_t>(kChunkItems, ids.size() - first));
      read_items(some, chunk.data());
      sort.place({chunk.data(), some.size()}, first, items);
    }
    if (!sort.finish(items)) return false;
  }

  const std::uint32_t bottom_nodes = nodes_to_hold(ids.size());
  const std::uint32_t slots = bottom_nodes * kNodeSlots;
  if (!tree_.nodes.fit(Tree::nodes_for(bottom_nodes)) || !tree_.radii.fit(tree_.has_radii ? slots : 0) ||
      !tree_.exact.fit(tree_.is_rounded ? slots : 0) ||
      !generations_.fit(tree_.dimensions == 3 ? slots : 0)) {
    return false;
  }
  tree_.count = ids.size();
  tree_.bottom_nodes = bottom_nodes;
  for (Slot slot = tree_.count; slot < slots; ++slot) items[slot] = items[tree_.count - 1];
  fill_slots(slots);
  tree_.build_nodes();
  return true;
}

void Index::fill_slots(std::uint32_t slots) {
  Item* items = reinterpret_cast<Item*>(tree_.quads.data());
  const auto for_each_id = [&](const auto& visit) {
    for (Slot slot = 0; slot < slots; ++slot) visit(slot, items[slot][3]);
  };
  if (tree_.dimensions == 3) {
    for_each_id([to = generations_.data(), all = world_.entities().generations()](Slot slot, Id id) {
      to[slot] = all[id];
    });
  }
  float* radii = tree_.radii.data();
  const Column from = columns_[tree_.dimensions];
  if (tree_.has_radii && from.scalar == Scalar::kF32) {
    for_each_id([=](Slot slot, Id id) { radii[slot] = from.f32(id); });
  } else if (tree_.has_radii) {
    for_each_id([=](Slot slot, Id id) { radii[slot] = narrow(from.number(id)); });
  }
  if (tree_.is_rounded) for_each_id([this](Slot slot, Id id) { tree_.exact[slot] = read_sphere(id); });
  for (Item* four = items; four != items + slots; four += kLanes) {
    const auto rows = transpose(four[0], four[1], four[2], four[3]);
    for (std::uint32_t row = 0; row < kLanes; ++row) store(four + row, rows[row]);
  }
}

void Index::sweep() {
  if (swept_version_ == world_.entities().death_version()) return;
  for (Slot slot = 0; slot < tree_.count; ++slot) {
    if (!holds(slot)) tree_.empty(slot);
  }
  swept_version_ = world_.entities().death_version();
}

bool Index::require(std::span<const std::uint32_t> components) {
  return std::ranges::all_of(
      components, [this](std::uint32_t index) { return required_.push(&world_.component(index)); });
}

std::uint64_t Index::required_version() const {
  std::uint64_t sum = 0;
  for (const ecs::Component* component : required_) sum += component->version;
  return sum;
}

bool Index::is_intact() {
  if (intact_version_ == required_version()) return true;
  sweep();
  for (const ecs::Component* component : required_) {
    for (Slot slot = 0; slot < tree_.count; ++slot) {
      if (!component->members.test(tree_.id(slot)) && !tree_.is_empty(slot)) return false;
    }
  }
  intact_version_ = required_version();
  return true;
}

void Index::make_cursor(std::byte* room) const { new (room) Cursor(tree_); }

void Index::list_ids(Id* out) const {
  for (const Quad& quad : std::span(tree_.quads.data(), (tree_.count + kLanes - 1) / kLanes)) {
    store(out, quad.ids);
    out += kLanes;
  }
}

}  // namespace parvi::spatial
