#include "ecs/history.hpp"

#include <algorithm>

namespace parvi::ecs {

bool History::file(Tick& clock) {
  if (!has_recent_) return true;
  std::size_t size = log_.size();
  recent_.for_each_group([&size](std::uint32_t /*group*/) { ++size; });
  if (!log_.reserve(size)) return false;

  ++clock;
  recent_.for_each_group([&](std::uint32_t group) {
    const Lanes ids = recent_.group(group);
    log_.push_reserved({.tick = clock, .ids = {ids[0], ids[1]}, .group = group});
    recent_.assign(group, Lanes{});
  });
  has_recent_ = false;
  if (log_.size() > (compacted_size_ * 2) + 64) compact();
  return true;
}

bool History::collect(Tick since, Bitset& ids) const {
  for (std::uint32_t i = log_.size(); i > 0 && log_[i - 1].tick > since; --i) {
    const Entry& entry = log_[i - 1];
    if (entry.group * kGroupIds >= ids.capacity() && !ids.reserve(standing_.capacity())) return false;
    ids.assign(entry.group, ids.group(entry.group) | Lanes{entry.ids[0], entry.ids[1]});
  }
  return true;
}

void History::compact() {
  // Empty right after filing, and large enough, so compaction needs no memory of its own.
  Bitset& seen = recent_;
  std::uint32_t first_kept = log_.size();
  for (std::uint32_t i = log_.size(); i > 0; --i) {
    Entry entry = log_[i - 1];
    const Lanes latest =
        Lanes{entry.ids[0], entry.ids[1]} & standing_.group(entry.group) & ~seen.group(entry.group);
    if (!any(latest)) continue;
    seen.assign(entry.group, seen.group(entry.group) | latest);
    entry.ids = {latest[0], latest[1]};
    log_[--first_kept] = entry;
  }
  seen.clear_all();
  std::shift_left(log_.begin(), log_.end(), static_cast<std::ptrdiff_t>(first_kept));
  log_.truncate(log_.size() - first_kept);
  compacted_size_ = log_.size();
}

void History::reset() {
  standing_.clear_all();
  recent_.clear_all();
  has_recent_ = false;
  log_.clear();
  compacted_size_ = 0;
}

}  // namespace parvi::ecs
