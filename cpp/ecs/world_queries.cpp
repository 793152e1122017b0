// The part of World that owns queries and keeps the observed ones informed.

#include <algorithm>

#include "ecs/world.hpp"

namespace parvi::ecs {
namespace {

void drop(Vector<Query*>& list, const Query& query) {
  const auto* found = std::ranges::find(list, &query);
  if (found != list.end()) list.erase(static_cast<std::uint32_t>(found - list.begin()));
}

bool make_room(Vector<Query*>& list) { return list.reserve(list.size() + std::size_t{1}); }

}  // namespace

[[gnu::cold]] Count World::create_query(std::uint32_t count) {
  Vector<Term> terms;
  if (!terms.reserve_exactly(count)) return std::nullopt;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t* words = &scratch_[i * kTermWords];
    Term term;
    term.op = static_cast<Op>(words[0]);
    term.end = words[1];
    if (term.op >= Op::kHas) term.component = &component(words[2]);
    if (term.op == Op::kPair) {
      term.target = words[3];
      term.target_generation = entities_.generation(term.target);
    }
    if (term.op == Op::kRemoved) removal_buckets_ |= bucket_bit(term.component->index);
    if (term.is_tracking()) term.read_until = words[3] | (Tick{words[4]} << 32U);
    terms.push_reserved(std::move(term));
  }

  const std::uint32_t index = free_queries_.empty() ? queries_.size() : free_queries_.back();
  Owned<Query> query(heap_new<Query>(index, entities_, std::move(terms)));
  const std::size_t slots = queries_.size() + std::size_t{1};
  if (query == nullptr || !queries_.reserve(slots) || !free_queries_.reserve(slots) ||
      (query->tracks_removals() && !removal_queries_.push(query.get()))) {
    return std::nullopt;
  }
  if (free_queries_.empty()) {
    queries_.push_reserved(std::move(query));
  } else {
    queries_[free_queries_.pop()] = std::move(query);
  }
  return index;
}

[[gnu::cold]] void World::destroy_query(std::uint32_t index) {
  assert(std::ranges::count(observed_, &query(index)) == 0);
  if (query(index).tracks_removals()) drop(removal_queries_, query(index));
  queries_[index] = nullptr;
  free_queries_.push_reserved(index);
}

Count World::run(Query& query, std::uint32_t wanted) {
  if (!query.catch_up(clock_)) return std::nullopt;
  return query.run(scratch_.data(), wanted);
}

[[gnu::cold]] bool World::observe(Query& query) {
  const auto has_room = [](const Term& term) {
    return term.component == nullptr || make_room(term.component->observers);
  };
  if (!query.reserve_observed(capacity_) || !query.catch_up(clock_) || !make_room(observed_) ||
      !make_room(existence_observers_) || !touched_queries_.reserve(observed_.capacity()) ||
      !std::ranges::all_of(query.terms(), has_room)) {
    query.stop_observing();
    return false;
  }
  observed_.push_reserved(&query);
  if (!query.is_anchored()) existence_observers_.push_reserved(&query);
  for (const Term& term : query.terms()) {
    if (term.component == nullptr) continue;
    Vector<Query*>& observers = term.component->observers;
    if (observers.empty() || observers.back() != &query) observers.push_reserved(&query);
    recorded_buckets_ |= bucket_bit(term.component->index);
    update_watched_buckets(*term.component);
  }
  query.start_observing();
  return true;
}

[[gnu::cold]] void World::unobserve(Query& query) {
  drop(observed_, query);
  drop(existence_observers_, query);
  if (std::exchange(query.is_queued, false)) drop(touched_queries_, query);
  for (const Term& term : query.terms()) {
    if (term.component == nullptr) continue;
    drop(term.component->observers, query);
    update_watched_buckets(*term.component);
  }
  query.stop_observing();
}

void World::touch_existence_observers(IdWord ids) {
  for (Query* query : existence_observers_) {
    query->touch(ids);
    enqueue(*query);
  }
}

void World::enqueue(Query& query) {
  has_transitions_ = 1;
  if (!std::exchange(query.is_queued, true)) touched_queries_.push_reserved(&query);
}

std::uint32_t World::list_transitions() {
  std::uint32_t* end = scratch_.data();
  const std::uint32_t* limit = end + (scratch_.size() & ~1U);
  std::uint32_t waiting = 0;
  for (Query* query : touched_queries_) {
    const bool is_ready = end != limit && query->catch_up(clock_);
    if (is_ready) end = query->write_transitions(leaving_, end, limit);
    query->is_queued = !is_ready || end == limit;
    if (query->is_queued) touched_queries_[waiting++] = query;
  }
  touched_queries_.truncate(waiting);
  end = write_unsent(end, limit);
  has_transitions_ = waiting + touched_components_.size();
  return static_cast<std::uint32_t>(end - scratch_.data()) / 2;
}

}  // namespace parvi::ecs
