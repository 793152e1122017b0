// The part of Entities that makes and frees many ids at once.

#include "ecs/entities.hpp"

#include <algorithm>

namespace parvi::ecs {

// Following links one by one waits for each load. Comparing a word's links with what they would be does not.
bool Entities::heads_whole_word(Id id) const {
  const std::uint32_t step = step_from(id);
  if (links_[id] != id + step || (id | (kWordIds - 1)) >= extent()) return false;
  // By address, the links count up whichever way the list goes.
  const Id lowest = step == 1 ? id : id - (kWordIds - 2);
  return counts_from(&links_[lowest], lowest + step, 1);
}

Id Entities::highest_of_reused(std::uint32_t count) const {
  Id highest = 0;
  for (Id id = first_free_; count > 0; id = links_[id], --count) {
    if (count >= kWordIds && heads_whole_word(id)) {
      highest = std::max(highest, id | (kWordIds - 1));
      id ^= kWordIds - 1;
      count -= kWordIds - 1;
    }
    highest = std::max(highest, id);
  }
  return highest;
}

void Entities::create_many(std::span<Id> ids) {
  const std::uint32_t reused = std::min<std::uint32_t>(ids.size(), free_count_);
  Id id = first_free_;
  for (std::uint32_t listed = 0; listed < reused; id = links_[ids[listed - 1]]) {
    if (reused - listed >= kWordIds && heads_whole_word(id)) {
      count_from(&ids[listed], id, step_from(id));
      listed += kWordIds;
    } else {
      ids[listed++] = id;
    }
  }
  first_free_ = id;
  free_count_ -= reused;
  for (Id& fresh : ids.subspan(reused)) fresh = append();

  std::uint32_t* generations = generations_.data();
  std::uint32_t* links = links_.data();
  for_each_stretch(ids, [&](const Stretch& stretch) {
    stretch.for_each([generations](Id made) { ++generations[made]; });
    stretch.for_each([links](Id made) { links[made] = 0; });
    alive_.set_word(stretch.word(), stretch.bits);
  });
  ++birth_version_;
}

void Entities::release(const Stretch& stretch, Reuse reuse) {
  const std::span<const Id> ids = stretch.ids;
  const Id head = ids[0];
  std::uint32_t* links = links_.data();
  if (stretch.is_whole) {
    const Id lowest = stretch.word() * kWordIds;
    count_from(links + lowest, lowest - step_from(head), 1);
  } else {
    for (std::uint32_t i = 1; i < ids.size(); ++i) links[ids[i]] = ids[i - 1];
  }
  links[head] = std::exchange(reuse == Reuse::kAtOnce ? first_free_ : first_held_, ids.back());
  if (reuse == Reuse::kAtOnce) free_count_ += ids.size();
  alive_.clear_word(stretch.word(), stretch.bits);
  ++death_version_;
}

}  // namespace parvi::ecs
