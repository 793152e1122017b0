// The part of World that adds and removes pairs.

#include "ecs/world.hpp"

namespace parvi::ecs {

PairSlot World::add_pair(Component& relation, Id source, Id target) {
  assert(entities_.alive().test(target));
  Pairs& pairs = relation.pairs;
  if (pairs.find(source, target) != kNoPair) return kNoPair;
  const PairSlot other = pairs.first_from(source);
  if (relation.options.is_exclusive && other != kNoPair) pairs.erase(other);

  const PairSlot slot = pairs.insert(source, target);
  entities_.note_component(target, relation.index);
  if (!add(relation, source)) {
    ++relation.version;
    touch_observers(relation, source, Event::kAdded);
  }
  return slot;
}

void World::remove_pair(Component& relation, PairSlot slot) {
  const Id source = relation.pairs.source(slot);
  relation.pairs.erase(slot);
  if (relation.pairs.first_from(source) == kNoPair) {
    remove(relation, source);
  } else {
    ++relation.version;
    touch_observers(relation, source, Event::kRemoved);
  }
}

std::uint32_t World::add_pair_to_many(Component& relation, std::uint32_t count, Id target) {
  std::uint32_t added = 0;
  for (const Id source : listed(count)) {
    if (add_pair(relation, source, target) != kNoPair) scratch_[added++] = source;
  }
  return added;
}

void World::remove_pair_from_many(Component& relation, std::uint32_t count, Id target) {
  const Pairs& pairs = relation.pairs;
  for (const Id source : listed(count)) {
    while (const PairSlot slot = target == kNoId ? pairs.first_from(source) : pairs.find(source, target)) {
      remove_pair(relation, slot);
    }
  }
}

std::uint32_t World::list_targets(const Component& relation, Id source) {
  std::uint32_t count = 0;
  relation.pairs.for_each_target(source, [&](Id target) { scratch_[count++] = target; });
  return count;
}

std::uint32_t World::list_sources(const Component& relation, Id target) {
  std::uint32_t count = 0;
  relation.pairs.for_each_source(target, [&](Id source) { scratch_[count++] = source; });
  return count;
}

std::uint32_t World::list_visible_sources(const Component& relation, Id target) {
  const Bitset& excluded = component(kExcluded).members;
  Id* end = scratch_.data();
  Id previous = 0;
  bool is_sorted = true;
  relation.pairs.for_each_source(target, [&](Id source) {
    if (excluded.test(source)) return;
    is_sorted &= source >= previous;
    *end++ = previous = source;
  });
  const auto count = static_cast<std::uint32_t>(end - scratch_.data());
  if (!is_sorted) sort_ids(listed(count));
  return count;
}

}  // namespace parvi::ecs
