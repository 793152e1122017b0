// The part of World that makes entities and components and joins them.

#include "ecs/world.hpp"

#include <algorithm>
#include <numeric>

namespace parvi::ecs {
namespace {

// Above this size growth slows down, to keep the unused share of a large world small.
constexpr std::uint32_t kLargeWorld = 1U << 20U;

}  // namespace

[[gnu::cold]] Owned<World> World::create() {
  Owned<World> world(heap_new<World>());
  if (world == nullptr || !world->grow(1) || !world->create_component({}, {})) return nullptr;
  world->reset();
  return world;
}

[[gnu::cold]] void World::reset() {
  removal_queries_.clear();
  observed_.clear();
  existence_observers_.clear();
  touched_queries_.clear();
  touched_components_.clear();
  has_transitions_ = removal_buckets_ = watched_buckets_ = recorded_buckets_ = 0;
  free_queries_.clear();
  queries_.clear();

  for (const auto& component : components_) {
    component->members.clear_all();
    component->has_listeners = component->is_queued = false;
    component->observers.clear();
    if (can_entangle(*component)) watched_buckets_ |= bucket_bit(component->index);
    if (component->index >= kComponentBuckets) recorded_buckets_ |= bucket_bit(component->index);
    component->subscribed.clear_all();
    component->unsent.clear_all();
    component->subscriptions = 0;
    component->columns.fill_with_defaults();
    component->pairs.reset();
    for (History& history : component->histories) history.reset();
  }
  entities_.reset();
  occupancy_.clear();
  rewind_listeners_.notify();
  leaving_.clear_all();
  has_destroy_listeners_ = false;
  std::ranges::fill(buckets_at_death_, 0);
  add(component(kExcluded), spawn());
}

[[gnu::cold]] bool World::grow(std::uint64_t needed) {
  if (needed > kMaxEntities) return false;
  const std::uint64_t roomy = capacity_ + (capacity_ < kLargeWorld ? capacity_ : capacity_ / 4);
  const std::uint64_t groups = (std::max(needed, roomy) + kGroupIds - 1) / kGroupIds;
  const auto capacity = static_cast<std::uint32_t>(std::min<std::uint64_t>(groups * kGroupIds, kMaxEntities));

  const auto reserve_observed = [capacity](Query* query) { return query->reserve_observed(capacity); };
  // Entities come last: the wrapper reads the living set in place and looks for it anew only if it grew.
  const bool reserved =
      scratch_.reserve_exactly(capacity) && scratch(capacity) != nullptr && leaving_.reserve(capacity) &&
      occupancy_.reserve(capacity, components_.size()) && std::ranges::all_of(observed_, reserve_observed) &&
      (!tracks(Event::kRemoved) ||
       (buckets_at_death_.reserve_exactly(capacity) && buckets_at_death_.resize(capacity))) &&
      entities_.reserve(capacity);
  if (reserved) capacity_ = capacity;
  return reserved;
}

void World::rewrite_ids(std::span<const std::uint32_t> generations, std::span<const Id> free,
                        std::span<const Id> held) {
  // No query may report an id that has, from now on, never been used.
  for (Id id = generations.size(); tracks(Event::kRemoved) && id < entities_.extent(); ++id) {
    cancel_removals(IdWord::of(id), std::exchange(buckets_at_death_[id], 0));
  }
  for (const Owned<Query>& query : queries_) {
    if (query != nullptr) query->forget_dead_targets();
  }
  rewind_listeners_.notify();
  entities_.rewrite(generations, free, held);
}

void World::revive(Id id) {
  entities_.revive(id);
  record_spawn(IdWord::of(id));
}

std::uint64_t World::version() const {
  std::uint64_t sum = entities_.version();
  for (const auto& component : components_) sum += component->version;
  return sum;
}

void World::list_next_ids(std::uint32_t count) {
  Id* out = scratch_.data();
  entities_.for_each_next_reused(count, [&out](Id id) { *out++ = id; });
  std::iota(out, scratch_.data() + count, entities_.extent());
}

std::uint32_t World::list_entities() {
  const Bitset& alive = entities_.alive();
  Id* end = scratch_.data();
  alive.for_each_group([&](std::uint32_t group) { end = write_ids(alive.group(group), group, end); });
  return static_cast<std::uint32_t>(end - scratch_.data());
}

[[gnu::cold]] Count World::create_component(const ComponentOptions& options,
                                            std::span<const std::byte> default_rows) {
  // What cannot fit is refused before any column is filled.
  std::uint64_t row_bytes = 0;
  for (std::size_t at = 0; at < default_rows.size(); at += 1 + static_cast<std::size_t>(default_rows[at])) {
    row_bytes += static_cast<std::size_t>(default_rows[at]);
  }
  if (!Arena::shared().could_hold(row_bytes * options.capacity)) return std::nullopt;

  const std::uint32_t index = components_.size();
  Owned<Component> component(heap_new<Component>(index, options));
  if (component == nullptr) return std::nullopt;
  while (!default_rows.empty()) {
    const auto length = static_cast<std::size_t>(default_rows[0]);
    if (!component->columns.add(default_rows.subspan(1, length))) return std::nullopt;
    default_rows = default_rows.subspan(1 + length);
  }
  if (!reserve(*component, 0) || !occupancy_.reserve(capacity_, index + 1) ||
      !components_.push(std::move(component))) {
    return std::nullopt;
  }
  if (options.is_relation) watched_buckets_ |= bucket_bit(index);
  if (index >= kComponentBuckets) recorded_buckets_ |= bucket_bit(index);
  return index;
}

[[gnu::cold]] void World::set_has_listeners(Component& component, bool has_listeners) {
  if (std::exchange(component.has_listeners, has_listeners) != has_listeners)
    update_watched_buckets(component);
}

[[gnu::cold]] void World::update_watched_buckets(const Component& component) {
  bool is_needed = can_entangle(component);
  for (std::uint32_t other = component.index % kComponentBuckets; other < components_.size() && !is_needed;
       other += kComponentBuckets) {
    is_needed = can_entangle(*components_[other]);
  }
  watched_buckets_ &= ~bucket_bit(component.index);
  if (is_needed) watched_buckets_ |= bucket_bit(component.index);
}

// A component that has left a group is forgotten there only now, which keeps that work out of each removal.
bool World::keeps_place_in_group(const Component& component, Id id) {
  const std::uint32_t group = id / kGroupIds;
  const bool keeps =
      any(component.members.group(group) | component.history(Event::kRemoved).standing().group(group)) ||
      component.options.is_relation;
  if (!keeps) occupancy_.forget(component.index, id);
  return keeps;
}

[[gnu::cold]] bool World::reserve(Component& component, Id id) {
  if (id < component.limit) return true;
  const std::uint32_t ids = std::max(std::bit_ceil(id + 1), kGroupIds);
  for (const Event event : kEvents) {
    if (tracks(event) && !component.history(event).reserve(ids)) return false;
  }
  if (!component.members.reserve(ids) || !component.columns.reserve(id)) return false;
  component.limit = component.columns.empty() ? ids : std::min(ids, component.columns.capacity());
  return true;
}

}  // namespace parvi::ecs
