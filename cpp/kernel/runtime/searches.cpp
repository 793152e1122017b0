#include "kernel/runtime/searches.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ecs/bitset.hpp"

namespace parvi::kernel {
namespace {

constexpr std::uint32_t kWordBits = 32;
// As SUM_BLOCK_ROWS in js/core/engine/kernel/reference.ts.
constexpr std::uint32_t kSumBlockRows = 256;

constexpr std::uint32_t kMostSlotsPerRow = 8;

std::uint32_t padded(std::uint32_t rows) {
  return (rows + Routine::kLanes - 1) / Routine::kLanes * Routine::kLanes;
}

template <typename Visit>
void for_each_member(const Vector<std::uint32_t>& words, const Visit& visit) {
  for (std::uint32_t index = 0; index < words.size(); ++index)
    ecs::for_each_bit(words[index], index * kWordBits, visit);
}

}  // namespace

bool JobSearches::bind(const Signature& signature, const double* uniforms, std::uint32_t extent,
                       std::uint32_t threads) {
  indexes_.clear();
  for (const Field& field : signature.fields) {
    if (field.kind != FieldKind::kSearch) continue;
    const auto address = static_cast<std::uintptr_t>(uniforms[field.slot]);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (!indexes_.push(reinterpret_cast<spatial::Searchable*>(address))) return false;
    indexes_.back()->sweep();
  }
  if (!is_used()) return true;
  threads_ = threads;
  reductions_ = signature.reductions.size();
  const bool has_sum = std::ranges::count(signature.reductions, Op::kSum) > 0;
  const std::uint64_t totals = has_sum ? std::uint64_t{reductions_} * extent : 0;
  const std::uint64_t cursor_bytes = std::uint64_t{threads} * indexes_.size() * spatial::kCursorBytes;
  const std::uint32_t words = std::max(matches_.size(), (extent / kWordBits) + 1);
  return std::max(totals, cursor_bytes) <= INT32_MAX && totals_.reserve(totals) &&
         cursors_.reserve_exactly(cursor_bytes + spatial::kCursorAlignment) && unplaced_.resize(words) &&
         matches_.resize(words);
}

void JobSearches::set_matches(std::span<const ecs::Id> ids) {
  count_ = ids.size();
  std::ranges::fill(matches_, 0);
  // The ids ascend, so a word is gathered in a register and never read back.
  std::uint32_t* words = matches_.data();
  std::uint32_t index = 0;
  std::uint32_t word = 0;
  for (const ecs::Id id : ids) {
    if (id / kWordBits != index) words[std::exchange(index, id / kWordBits)] = std::exchange(word, 0);
    word |= 1U << (id % kWordBits);
  }
  words[index] = word;
}

bool JobSearches::reserve(const Signature& signature, std::uint32_t ids) {
  return rows_.reserve(ids + Routine::kLanes) &&
         copies_.reserve(signature, FieldKind::kOwnRows, ids + Routine::kLanes) &&
         copies_.reserve(signature, FieldKind::kResults, ids + Routine::kLanes);
}

// An empty slot still names an id. Whoever has that now is placed there, which does no harm.
std::uint32_t JobSearches::order_rows(std::span<const ecs::Id> slots) {
  const std::uint32_t word_count = matches_.size();
  const auto is_match = [word_count, words = matches_.data()](ecs::Id id) {
    return id / kWordBits < word_count && ((words[id / kWordBits] >> (id % kWordBits)) & 1U) != 0;
  };
  ecs::Id* end = rows_.data();
  std::uint32_t placed = count_;
  // Most systems run over just the entities of their index, and no two slots have one id.
  if (slots.size() == count_ && std::ranges::all_of(slots, is_match)) {
    end = std::ranges::copy(slots, end).out;
  } else {
    std::ranges::copy(matches_, unplaced_.begin());
    std::uint32_t* words = unplaced_.data();
    for (const ecs::Id id : slots) {
      if (id / kWordBits >= word_count) continue;
      const std::uint32_t bit = words[id / kWordBits] & (1U << (id % kWordBits));
      words[id / kWordBits] ^= bit;
      *end = id;
      end += bit != 0 ? 1 : 0;
    }
    placed = static_cast<std::uint32_t>(end - rows_.data());
    for_each_member(unplaced_, [&end](ecs::Id id) { *end++ = id; });
  }
  for (; (end - rows_.data()) % Routine::kLanes != 0; ++end) *end = end[-1];
  return placed;
}

void JobSearches::arrange(const Signature& signature, JobInputs& inputs, ThreadPool& pool) {
  // A pass over the whole index is not worth it for a few rows, and there may be no memory for one.
  const std::uint32_t size = indexes_[0]->slot_count();
  reads_by_slot_ = size > 0 && size / kMostSlotsPerRow <= count_ && slots_.reserve(size + Routine::kLanes) &&
                   copies_.reserve(signature, FieldKind::kNeighbours, size);
  std::span<const ecs::Id> slots(slots_.data(), reads_by_slot_ ? size : 0);
  if (reads_by_slot_) indexes_[0]->list_ids(slots_.data());
  if (order_rows(slots) == slots.size()) slots = {rows_.data(), slots.size()};
  copies_.make(signature, {rows_.data(), padded(count_)}, slots, inputs, pool, threads_);
}

KernelBlocks::Block JobSearches::block(std::uint32_t index, RowRun& run) const {
  run = {index * kBlockRows, std::min((index + 1) * kBlockRows, padded(count_))};
  return {{&run, 1}, {rows_.data(), std::size_t{0}}};
}

void JobSearches::prepare(Routine::Context& context) {
  std::byte* cursor = cursors_.data();
  cursor += -reinterpret_cast<std::uintptr_t>(cursor) % spatial::kCursorAlignment;
  cursor += std::size_t{ThreadPool::this_thread().index} * indexes_.size() * spatial::kCursorBytes;
  context.cursors = cursor;
  context.reads_by_slot = reads_by_slot_ ? 1 : 0;
  context.totals = totals_.data();
  for (const spatial::Searchable* index : indexes_) {
    index->make_cursor(cursor);
    cursor += spatial::kCursorBytes;
  }
}

double JobSearches::sum(std::uint32_t reduction) const {
  double total = 0;
  std::array<double, Routine::kLanes> lanes{};
  std::uint32_t added = 0;
  for_each_member(matches_, [&](ecs::Id id) {
    lanes[added % Routine::kLanes] += totals_.data()[(std::size_t{id} * reductions_) + reduction];
    ++added;
    if (added % kSumBlockRows != 0 && added != count_) return;
    for (double& lane : lanes) total += std::exchange(lane, 0);
  });
  return total;
}

}  // namespace parvi::kernel
