// The part of Query that finds which entities have entered or left it.

#include <algorithm>

#include "ecs/query.hpp"

namespace parvi::ecs {

void Query::start_observing() {
  for (std::uint32_t group = 0; group * kGroupIds < entities_->extent(); ++group) {
    inside_.assign(group, select(group, ~Lanes{}));
  }
}

void Query::stop_observing() {
  touched_ = {};
  inside_ = {};
}

bool Query::touch(const Component& component, Id id, Event event) {
  if (event == Event::kChanged) {
    const auto follows = [&](const Term& term) {
      return term.op == Op::kChanged && term.component == &component;
    };
    if (std::ranges::none_of(terms_, follows)) return false;
    // Each change is announced, also to an observer that never runs the query.
    inside_.clear(id);
    touched_.set(id);
  } else if (has_pair_filters_) {
    for (std::uint32_t index = 0; index < terms_.size(); ++index) {
      if (terms_[index].component == &component) touch_through_pairs(index, id);
    }
  } else {
    touched_.set(id);
  }
  return true;
}

// A term under a kPairWhere is about a target, so what may have changed is the match of its sources.
void Query::touch_through_pairs(std::uint32_t index, Id id) {
  for (std::uint32_t above = index; above-- > 0;) {
    const Term& term = terms_[above];
    if (term.op != Op::kPairWhere || term.end <= index) continue;
    term.component->pairs.for_each_source(id, [&](Id source) { touch_through_pairs(above, source); });
    return;
  }
  touched_.set(id);
}

std::uint32_t* Query::write_transitions(const Bitset& barred, std::uint32_t* out,
                                        const std::uint32_t* limit) {
  touched_.for_each_group([&](std::uint32_t group) {
    if (out == limit) return;
    const Lanes touched = touched_.group(group);
    const Lanes before = inside_.group(group);
    const Lanes now = select(group, touched & (before | ~barred.group(group)));
    const Lanes changed = (before & touched) ^ now;
    Lanes untold{};
    for_each_id(changed, group, [&](Id id) {
      if (out == limit) {
        untold |= lane_of(id);
        return;
      }
      *out++ = index_;
      *out++ = any(now & lane_of(id)) ? id | kIdFlag : id;
    });
    inside_.assign(group, before ^ changed ^ untold);
    touched_.assign(group, untold);
  });
  return out;
}

}  // namespace parvi::ecs
