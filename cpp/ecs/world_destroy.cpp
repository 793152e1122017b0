// The part of World that destroys entities and follows cascades. The scratch is the work list: an entity
// joins it at most once, so it cannot overflow, and a chain of any depth needs no recursion.

#include "ecs/world.hpp"

namespace parvi::ecs {
namespace {

bool is_watched(const Component& component) {
  // Every query mentions kExcluded, but an entity that is leaving cannot enter one by losing it.
  return component.is_hooked || (!component.observers.empty() && component.index != World::kExcluded);
}

bool has_dependents(const Component& relation, Id id) {
  if (relation.options.cascade == Cascade::kSources) return relation.pairs.first_to(id) != kNoPair;
  return relation.options.cascade == Cascade::kTargets && relation.pairs.first_from(id) != kNoPair;
}

}  // namespace

std::uint32_t World::finish_destroy(Id id, Reuse reuse) {
  scratch_[0] = id;
  std::uint32_t doomed = 1;
  dismantle(id, doomed, reuse);
  return destroy_doomed(1, doomed, reuse);
}

std::uint32_t World::destroy_doomed(std::uint32_t first, std::uint32_t doomed, Reuse reuse) {
  for (std::uint32_t i = first; i < doomed; ++i) {
    if (needs_notice(scratch_[i])) {
      scratch_[i] |= kIdFlag;
    } else {
      dismantle(scratch_[i], doomed, reuse);
    }
  }
  for (const std::uint32_t entry : listed(doomed)) leaving_.clear(entry & ~kIdFlag);
  return doomed;
}

void World::doom(Id id, std::uint32_t& doomed) {
  if (id == kWorldEntity || leaving_.test(id)) return;
  leaving_.set(id);
  scratch_[doomed++] = id;
}

bool World::needs_notice(Id id) const {
  bool needed = is_destroy_hooked_;
  for_each_in_classes(entities_.classes(id), [&](const Component& component) {
    needed |=
        is_watched(component) && (component.members.test(id) || component.pairs.first_to(id) != kNoPair);
  });
  return needed;
}

void World::dismantle(Id id, std::uint32_t& doomed, Reuse reuse) {
  const std::uint32_t classes = entities_.classes(id);
  const bool was_excluded = tracks(Event::kRemoved) && component(kExcluded).members.test(id);
  const std::uint32_t first_dependent = doomed;
  std::uint32_t cascades = 0;
  for_each_in_classes(classes, [&](Component& component) {
    if (!component.options.is_relation) {
      remove(component, id);
      return;
    }
    if (has_dependents(component, id)) ++cascades;
    while (const PairSlot slot = component.pairs.first_to(id)) {
      if (component.options.cascade == Cascade::kSources) doom(component.pairs.source(slot), doomed);
      remove_pair(component, slot);
    }
    while (const PairSlot slot = component.pairs.first_from(id)) {
      if (component.options.cascade == Cascade::kTargets) doom(component.pairs.target(slot), doomed);
      remove_pair(component, slot);
    }
  });
  // Relations come in the order that this world first used them, which a restored world need not share.
  if (cascades > 1) sort_ids(listed(doomed).subspan(first_dependent));
  if (id == kWorldEntity) return;

  // What queries never saw alive, they do not see die.
  if (was_excluded) cancel_removals(id, classes);
  if (tracks(Event::kRemoved)) classes_at_death_[id] = classes;
  entities_.release(id, reuse);
  if (!existence_observers_.empty()) touch_existence_observers(id);
}

std::uint32_t World::plan_destroy(Id id, std::uint32_t skipped) {
  std::uint32_t parts = 0;
  bool fits = true;
  const auto list = [&](const Component& component, Id source, Id target, Id dependent) {
    if (skipped > 0) {
      --skipped;
      return;
    }
    fits = fits && scratch((std::size_t{parts} + 1) * kPartWords) != nullptr;
    if (!fits) return;
    const std::array part{component.index, source, target, dependent == kWorldEntity ? kNoId : dependent};
    std::ranges::copy(part, &scratch_[parts++ * kPartWords]);
  };

  for_each_in_classes(entities_.classes(id), [&](const Component& component) {
    if (!is_watched(component)) return;
    const bool cascades = component.options.cascade == Cascade::kSources;
    component.pairs.for_each_source(
        id, [&](Id source) { list(component, source, id, cascades ? source : kNoId); });
  });
  for_each_in_classes(entities_.classes(id), [&](const Component& component) {
    if (!is_watched(component) || !component.members.test(id) || is_permanent(component, id)) return;
    if (!component.options.is_relation) list(component, id, kNoId, kNoId);
    const bool cascades = component.options.cascade == Cascade::kTargets;
    component.pairs.for_each_target(id, [&](Id target) {
      if (target != id) list(component, id, target, cascades ? target : kNoId);
    });
  });
  return parts;
}

}  // namespace parvi::ecs
