// The part of World that follows the components of single entities.

#include "ecs/world.hpp"

namespace parvi::ecs {

[[gnu::cold]] bool World::subscribe(Component& component, Id id) {
  assert(!component.subscribed.test(id));
  const std::uint32_t ids = std::bit_ceil(id + 1);
  // `subscribed` comes last, since the wrapper reads it in place and looks for it anew only if this succeeds.
  if (!touched_components_.reserve(components_.size()) || !component.unsent.reserve(ids) ||
      !component.subscribed.reserve(ids)) {
    return false;
  }
  component.subscribed.set(id);
  ++component.subscriptions;
  recorded_buckets_ |= bucket_bit(component.index);
  return true;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
[[gnu::cold]] void World::unsubscribe(Component& component, Id id) {
  component.subscribed.clear(id);
  component.unsent.clear(id);
  --component.subscriptions;
}

void World::touch_subscriptions(Component& component, IdWord ids) {
  const IdWord subscribed = component.subscribed.among(ids);
  if (subscribed.bits == 0) return;
  component.unsent.set_word(subscribed.index, subscribed.bits);
  has_transitions_ = 1;
  if (!std::exchange(component.is_queued, true)) touched_components_.push_reserved(&component);
}

std::uint32_t* World::write_unsent(std::uint32_t* out, const std::uint32_t* limit) {
  std::uint32_t waiting = 0;
  for (Component* component : touched_components_) {
    Bitset& unsent = component->unsent;
    unsent.for_each_group([&](std::uint32_t group) {
      for_each_id(unsent.group(group), group, [&](Id id) {
        if (out == limit) return;
        *out++ = component->index | kIdFlag;
        *out++ = id;
        unsent.clear(id);
      });
    });
    component->is_queued = out == limit;
    if (component->is_queued) touched_components_[waiting++] = component;
  }
  touched_components_.truncate(waiting);
  return out;
}

}  // namespace parvi::ecs
