// The part of World that records events for Added, Removed and Changed.

#include <algorithm>

#include "ecs/world.hpp"

namespace parvi::ecs {

[[gnu::cold]] std::optional<Tick> World::start_tracking(Event event) {
  if (event == Event::kRemoved && !buckets_at_death_.resize(capacity_)) return std::nullopt;
  for (const auto& component : components_) {
    History& history = component->history(event);
    if (!history.reserve(component->members.capacity()) || !history.file(clock_)) return std::nullopt;
  }
  tracked_events_ |= event_bit(event);
  return clock_;
}

void World::record_history(Component& component, IdWord ids, Event event) const {
  if (tracks(event)) component.history(event).mark(ids);
  if (event == Event::kAdded) {
    component.history(Event::kRemoved).cancel(ids);
  } else if (event == Event::kRemoved) {
    component.history(Event::kAdded).cancel(ids);
    component.history(Event::kChanged).cancel(ids);
  }
}

void World::record(Component& component, IdWord ids, Event event) {
  record_history(component, ids, event);
  if (!component.is_followed()) return;
  for (Query* query : component.observers) {
    if (query->touch(component, ids, event)) enqueue(*query);
  }
  touch_subscriptions(component, ids);
}

void World::record_spawn(IdWord ids) {
  if (tracks(Event::kRemoved)) {
    const std::uint32_t* at_death = &buckets_at_death_[ids.index * kWordIds];
    std::uint32_t buckets = 0;
    if (ids.bits == ~std::uint64_t{0}) {
      for (std::uint32_t i = 0; i < kWordIds; ++i) buckets |= at_death[i];
    } else {
      for_each_bit(ids.bits, 0, [&](std::uint32_t i) { buckets |= at_death[i]; });
    }
    cancel_removals(ids, buckets);
  }
  touch_existence_observers(ids);
}

void World::record_spawn_with(Id id, std::span<const std::uint32_t> indices) {
  if (records_spawns()) record_spawn(IdWord::of(id));
  for (const std::uint32_t index : indices) record_add(component(index), id);
}

void World::remove_all_with_records(Id id) {
  for_each_component(id, entities_.buckets(id),
                     [&](Component& component) { remove_word(component, IdWord::of(id)); });
  if (records_spawns()) record_death(id);
}

void World::record_death(Id id) {
  if (tracks(Event::kRemoved)) buckets_at_death_[id] = entities_.buckets(id);
  touch_existence_observers(IdWord::of(id));
}

void World::cancel_removals(IdWord ids, std::uint32_t buckets) {
  for_each_component(ids.index * kWordIds, buckets,
                     [ids](Component& component) { component.history(Event::kRemoved).cancel(ids); });
}

// Whether a query has yet to report the destroyed entity that had this id, or lacks the memory to tell.
bool World::awaits_report(Id id) {
  if (!tracks(Event::kRemoved) || (buckets_at_death_[id] & removal_buckets_) == 0) return false;
  return std::ranges::any_of(removal_queries_, [&](Query* query) {
    return query->has_standing_removal(id) && (!query->catch_up(clock_) || query->matches(id));
  });
}

Count World::report_before_reuse(std::uint32_t count) {
  const auto for_each_report = [&](Query& query, const auto& visit) {
    if (count >= kWordIds && !query.has_unreported_deaths()) return;
    entities_.for_each_next_reused(count, [&](Id id) {
      if (query.has_standing_removal(id) && query.matches(id)) visit(id);
    });
  };
  std::size_t reports = 0;
  for (Query* query : removal_queries_) {
    if (!query->catch_up(clock_)) return std::nullopt;
    for_each_report(*query, [&reports](Id /*id*/) { ++reports; });
  }
  if (reports == 0) return 0;
  std::uint32_t* out = scratch(reports * 2);
  if (out == nullptr) return std::nullopt;
  for (Query* query : removal_queries_) {
    for_each_report(*query, [&](Id id) {
      query->report_early(id);
      *out++ = query->index();
      *out++ = id;
    });
  }
  return static_cast<std::uint32_t>(reports);
}

}  // namespace parvi::ecs
