// The calls of a world. ecs/world.hpp has the contracts.

#include "ecs/world.hpp"

#include <cstdint>
#include <span>

#include "bindings/address.hpp"
#include "ecs/hierarchy.hpp"

using parvi::bindings::Address;
using parvi::bindings::address_of;
using parvi::bindings::or_failure;
using parvi::ecs::Id;
using parvi::ecs::kNoId;
using parvi::ecs::kNoPair;
using parvi::ecs::PairSlot;
using parvi::ecs::Reuse;
using parvi::ecs::World;
using std::uint32_t;

// @shared
constexpr int kNoMoreIds = -2;
// @shared
constexpr int kDestroyedAlone = -1;

// The arrays of a component that the wrapper reads in place.
// @shared ComponentView
enum class View : std::uint8_t { kMembers, kSubscribed, kEnds };

namespace {

std::span<const uint32_t> words_of(const parvi::ecs::Component& component, View view) {
  if (view == View::kEnds) {
    const auto& ends = component.pairs.ends();
    return {reinterpret_cast<const uint32_t*>(ends.data()),
            std::size_t{ends.size()} * parvi::ecs::Pairs::kEndsWords};
  }
  const parvi::ecs::Bitset& ids = view == View::kMembers ? component.members : component.subscribed;
  return {reinterpret_cast<const uint32_t*>(ids.words()), ids.capacity() / 32};
}

}  // namespace

PARVI_CALL World* world_create() { return World::create().release(); }

PARVI_CALL void world_delete(World* world) { const parvi::Owned<World> owned(world); }

PARVI_CALL void world_reset(World* world) { world->reset(); }

PARVI_CALL Address world_scratch(World* world, uint32_t words) { return address_of(world->scratch(words)); }

PARVI_CALL uint32_t world_scratch_size(World* world) { return world->scratch_size(); }

// Returns -1 when memory runs out, and kNoMoreIds when ids do.
PARVI_CALL int world_reserve_entities(World* world, uint32_t count) {
  if (const auto highest = world->reserve_entities(count)) return static_cast<int>(*highest);
  return world->entities().highest_of_next(count) < parvi::ecs::kMaxEntities ? -1 : kNoMoreIds;
}

PARVI_CALL Address world_alive(World* world) { return address_of(world->entities().alive().words()); }

PARVI_CALL uint32_t world_alive_capacity(World* world) { return world->entities().alive().capacity(); }

PARVI_CALL void world_flush_removed(World* world) { world->flush_removed(); }

PARVI_CALL void world_list_next_ids(World* world, uint32_t count) { world->list_next_ids(count); }

// Returns the generation; world_reserve_entities has told the id.
PARVI_CALL uint32_t world_spawn(World* world) { return world->entities().generation(world->spawn()); }

// Also lists the new entity's generation.
PARVI_HOT_CALL Id world_spawn_with(World* world, uint32_t count) {
  const Id id = world->spawn_with(count);
  if (id != kNoId) *world->scratch() = world->entities().generation(id);
  return id;
}

PARVI_CALL void world_spawn_many(World* world, uint32_t count) { world->spawn_many(count); }

PARVI_CALL uint32_t world_generation(World* world, Id id) { return world->entities().generation(id); }

PARVI_CALL uint32_t world_list_entities(World* world) { return world->list_entities(); }

PARVI_CALL uint32_t world_find_dead(World* world, uint32_t count) { return world->find_dead(count); }

PARVI_CALL Id world_highest_listed(World* world, uint32_t count) { return world->highest_listed(count); }

PARVI_CALL int world_lowest_listed(World* world, uint32_t count) { return world->lowest_listed(count); }

PARVI_CALL uint32_t world_destroy(World* world, uint32_t count, Reuse reuse) {
  return world->destroy(count, reuse);
}

// Returns kDestroyedAlone if just this entity died and no observer must hear of it. The caller then need not
// read the list.
PARVI_HOT_CALL int world_destroy_one(World* world, Id id, Reuse reuse) {
  const bool is_gone = world->destroy_fast(id, reuse);
  if (is_gone && world->has_transitions() == 0) return kDestroyedAlone;
  uint32_t* listed = world->scratch();
  listed[0] = id;
  const uint32_t count = is_gone ? 1 : world->destroy(1, reuse);
  const bool is_alone = count == 1 && listed[0] == id && id != parvi::ecs::kWorldEntity;
  return is_alone && world->has_transitions() == 0 ? kDestroyedAlone : static_cast<int>(count);
}

PARVI_CALL void world_begin_destroy(World* world, Id id) { world->begin_destroy(id); }

PARVI_CALL bool world_is_leaving(World* world, Id id) { return world->is_leaving(id); }

PARVI_CALL uint32_t world_list_watched(World* world, Id id, uint32_t skipped) {
  return world->list_watched(id, skipped);
}

PARVI_CALL uint32_t world_finish_destroy(World* world, Id id, Reuse reuse) {
  return world->finish_destroy(id, reuse);
}

PARVI_CALL void world_set_has_destroy_listeners(World* world, bool has_listeners) {
  world->set_has_destroy_listeners(has_listeners);
}

// The default rows are in the scratch.
PARVI_CALL int world_create_component(World* world, uint32_t capacity, bool is_relation, bool is_exclusive,
                                      parvi::ecs::Cascade cascade, uint32_t default_bytes) {
  const std::span rows{reinterpret_cast<const std::byte*>(world->scratch()), default_bytes};
  return or_failure(world->create_component(
      {.capacity = capacity, .is_relation = is_relation, .is_exclusive = is_exclusive, .cascade = cascade},
      rows));
}

PARVI_CALL bool world_reserve(World* world, uint32_t component, Id id) {
  return world->reserve(world->component(component), id);
}

PARVI_CALL uint32_t world_limit(World* world, uint32_t component) {
  return world->component(component).limit;
}

PARVI_CALL Address world_view(World* world, uint32_t component, View view) {
  return address_of(words_of(world->component(component), view).data());
}

PARVI_CALL uint32_t world_view_length(World* world, uint32_t component, View view) {
  return words_of(world->component(component), view).size();
}

PARVI_CALL Address world_column(World* world, uint32_t component, uint32_t field) {
  return address_of(world->component(component).columns.data(field));
}

PARVI_CALL uint32_t world_column_capacity(World* world, uint32_t component) {
  return world->component(component).columns.capacity();
}

PARVI_CALL void world_set_has_listeners(World* world, uint32_t component, bool has_listeners) {
  world->set_has_listeners(world->component(component), has_listeners);
}

PARVI_HOT_CALL bool world_add(World* world, uint32_t component, Id id) {
  return world->add(world->component(component), id);
}

PARVI_HOT_CALL void world_remove(World* world, uint32_t component, Id id) {
  world->remove(world->component(component), id);
}

PARVI_CALL void world_mark_changed(World* world, uint32_t component, Id id) {
  world->mark_changed(world->component(component), id);
}

PARVI_CALL void world_mark_many_changed(World* world, uint32_t component, uint32_t count) {
  world->mark_many_changed(world->component(component), count);
}

PARVI_CALL uint32_t world_add_many(World* world, uint32_t component, uint32_t count) {
  return world->add_many(world->component(component), count);
}

PARVI_CALL void world_remove_many(World* world, uint32_t component, uint32_t count) {
  world->remove_many(world->component(component), count);
}

PARVI_CALL void world_spread_row(World* world, uint32_t component, uint32_t count) {
  world->component(component).columns.spread_row({world->scratch(), count});
}

PARVI_CALL bool world_reserve_pairs(World* world, uint32_t relation, uint32_t count, Id highest) {
  return world->component(relation).pairs.reserve(count, highest);
}

PARVI_CALL PairSlot world_find_pair(World* world, uint32_t relation, Id source, Id target) {
  return world->component(relation).pairs.find(source, target);
}

PARVI_CALL PairSlot world_add_pair(World* world, uint32_t relation, Id source, Id target) {
  return world->add_pair(world->component(relation), source, target);
}

PARVI_CALL void world_remove_pair(World* world, uint32_t relation, Id source, Id target) {
  const PairSlot slot = world->component(relation).pairs.find(source, target);
  if (slot != kNoPair) world->remove_pair(world->component(relation), slot);
}

PARVI_CALL uint32_t world_add_pair_to_many(World* world, uint32_t relation, uint32_t count, Id target) {
  return world->add_pair_to_many(world->component(relation), count, target);
}

PARVI_CALL void world_remove_pair_from_many(World* world, uint32_t relation, uint32_t count, Id target) {
  world->remove_pair_from_many(world->component(relation), count, target);
}

PARVI_CALL uint32_t world_list_targets(World* world, uint32_t relation, Id source) {
  return world->list_targets(world->component(relation), source);
}

PARVI_CALL uint32_t world_list_sources(World* world, uint32_t relation, Id target) {
  return world->list_sources(world->component(relation), target);
}

PARVI_CALL uint32_t world_list_visible_sources(World* world, uint32_t relation, Id target) {
  return world->list_visible_sources(world->component(relation), target);
}

PARVI_CALL Id world_first_visible_source(World* world, uint32_t relation, Id target) {
  return world->first_visible_source(world->component(relation), target);
}

PARVI_CALL uint32_t world_sources_version(World* world, uint32_t relation, Id target) {
  return world->component(relation).pairs.version_of(target);
}

PARVI_CALL double world_exclusions_version(World* world) {
  return static_cast<double>(world->component(World::kExcluded).version);
}

PARVI_CALL int world_list_source_changes(World* world, uint32_t relation, Id target, uint32_t version) {
  return or_failure(world->list_source_changes(world->component(relation), target, version));
}

// Returns 0, or one more than an id on a cycle, or -1 when memory runs out.
PARVI_CALL int world_sort_by_depth(World* world, uint32_t relation, uint32_t count) {
  const auto cycle =
      sort_by_depth(world->component(relation).pairs, {world->scratch(), count}, world->entities().extent());
  return cycle ? static_cast<int>(*cycle + 1) : -1;
}

PARVI_CALL double world_start_tracking(World* world, parvi::ecs::Event event) {
  const auto tick = world->start_tracking(event);
  return tick ? static_cast<double>(*tick) : -1;
}

PARVI_CALL int world_report_before_reuse(World* world, uint32_t count) {
  return or_failure(world->report_before_reuse(count));
}

PARVI_CALL int world_create_query(World* world, uint32_t terms) {
  return or_failure(world->create_query(terms));
}

PARVI_CALL void world_destroy_query(World* world, uint32_t query) { world->destroy_query(query); }

PARVI_CALL double world_query_version(World* world, uint32_t query) {
  return static_cast<double>(world->query(query).version());
}

PARVI_CALL int world_run_query(World* world, uint32_t query, uint32_t wanted) {
  return or_failure(world->run(world->query(query), wanted));
}

PARVI_CALL bool world_matches(World* world, uint32_t query, Id id) { return world->query(query).matches(id); }

PARVI_CALL bool world_observe(World* world, uint32_t query) { return world->observe(world->query(query)); }

PARVI_CALL void world_unobserve(World* world, uint32_t query) { world->unobserve(world->query(query)); }

PARVI_CALL bool world_subscribe(World* world, uint32_t component, Id id) {
  return world->subscribe(world->component(component), id);
}

PARVI_CALL void world_unsubscribe(World* world, uint32_t component, Id id) {
  world->unsubscribe(world->component(component), id);
}

PARVI_CALL Address world_has_transitions(World* world) { return address_of(&world->has_transitions()); }

PARVI_CALL uint32_t world_list_transitions(World* world) { return world->list_transitions(); }
