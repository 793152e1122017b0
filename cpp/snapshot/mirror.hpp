#pragma once

#include <cstdint>

#include "ecs/entities.hpp"

namespace parvi::snapshot {

// Which entity of a world stands for each id of a message. A receiver keeps one from message to message.
struct Mirror {
  static constexpr ecs::Id kUnplanned = ecs::kNoId - 1;

  struct Link {
    // kNoId if the sender has no such entity.
    ecs::Id local = ecs::kNoId;
    // The local entity's, since the user may destroy that and reuse its id.
    std::uint32_t generation = 0;
    // See Message::stamps.
    std::uint32_t stamp = 0;
    // While a plan is drawn: the id that a new entity will get, or kNoId if the link will end.
    ecs::Id planned = kUnplanned;
  };

  // The living entity that stands for `id` now, or kNoId.
  [[nodiscard]] ecs::Id local_of(ecs::Id id, const ecs::Entities& entities) const {
    if (id >= links.size()) return ecs::kNoId;
    const Link& link = links[id];
    const bool lives =
        entities.alive().test(link.local) && entities.generation(link.local) == link.generation;
    return lives ? link.local : ecs::kNoId;
  }

  Vector<Link> links;
};

}  // namespace parvi::snapshot
