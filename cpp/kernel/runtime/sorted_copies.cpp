#include "kernel/runtime/sorted_copies.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace parvi::kernel {
namespace {

constexpr std::size_t kCacheLine = 64;
// Reading ahead pays if the column fits in a core's own cache, and a good share of its rows is wanted.
constexpr std::size_t kCacheBytes = std::size_t{512} * 1024;
constexpr std::uint32_t kMostRowsPerCopy = 3;

// A processor fetches lines that are read in order ahead of time, which it cannot do for scattered rows.
void read_ahead(const volatile std::byte* column, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += kCacheLine) [[maybe_unused]]
    const std::byte seen = column[at];
}

// A size known at compile time turns each copy into one load and one store.
template <std::size_t kBytes>
void move_rows(std::byte* column, std::span<const ecs::Id> ids, std::byte* sorted, bool is_writing) {
  const ecs::Id* id = ids.data();
  const ecs::Id* end = id + ids.size();
  if (!is_writing) {
    if constexpr (kBytes == sizeof(std::uint32_t)) {
      using Four = std::uint32_t __attribute__((vector_size(16)));
      const auto* rows = reinterpret_cast<const std::uint32_t*>(column);
      for (; end - id >= 4; id += 4, sorted += sizeof(Four)) {
        const Four four{rows[id[0]], rows[id[1]], rows[id[2]], rows[id[3]]};
        std::memcpy(sorted, &four, sizeof four);
      }
    }
    for (; id != end; ++id, sorted += kBytes) std::memcpy(sorted, column + (*id * kBytes), kBytes);
    return;
  }
  // Loads go ahead of stores here, since a processor may hold one back until each earlier store has its
  // address.
  for (; end - id >= 4; id += 4, sorted += 4 * kBytes) {
    const std::array rows{id[0], id[1], id[2], id[3]};
    for (std::size_t i = 0; i < rows.size(); ++i)
      std::memcpy(column + (rows[i] * kBytes), sorted + (i * kBytes), kBytes);
  }
  for (; id != end; ++id, sorted += kBytes) std::memcpy(column + (*id * kBytes), sorted, kBytes);
}

}  // namespace

bool SortedCopies::reserve(const Signature& signature, FieldKind kind, std::uint32_t rows) {
  if (copies_.size() < signature.fields.size() && !copies_.resize(signature.fields.size())) return false;
  for (std::uint32_t index = 0; index < signature.fields.size(); ++index) {
    const Field& field = signature.fields[index];
    const std::uint64_t bytes = std::uint64_t{rows} * field.stride;
    if (field.kind == kind && (bytes > INT32_MAX || !copies_[index].bytes.reserve(bytes))) return false;
  }
  return true;
}

void SortedCopies::make(const Signature& signature, std::span<const ecs::Id> rows,
                        std::span<const ecs::Id> slots, JobInputs& inputs, ThreadPool& pool,
                        std::uint32_t threads) {
  const Vector<Field>& fields = signature.fields;
  for (Copy& copy : copies_) copy.ids = {};
  for (std::uint32_t index = 0; index < fields.size(); ++index) {
    const Field& field = fields[index];
    const bool is_own = field.kind == FieldKind::kOwnRows || field.kind == FieldKind::kResults;
    if (!is_own && (field.kind != FieldKind::kNeighbours || slots.empty())) continue;
    const Field* own = std::ranges::find_if(fields, [&](const Field& other) {
      return other.kind == FieldKind::kOwnRows && other.slot == field.slot &&
             other.position == field.position;
    });
    if (!is_own && own != fields.end() && slots.data() == rows.data()) {
      inputs.redirect(index, copies_[own - fields.begin()].bytes.data());
      continue;
    }
    Copy& copy = copies_[index];
    copy.column = inputs.bases()[index];
    copy.ids = is_own ? rows : slots;
    copy.stride = field.stride;
    copy.column_rows = inputs.lengths()[index];
    copy.is_result = field.kind == FieldKind::kResults;
    inputs.redirect(index, copy.bytes.data());
  }
  run(false, pool, threads);
}

void SortedCopies::write_results(ThreadPool& pool, std::uint32_t threads) { run(true, pool, threads); }

std::uint32_t SortedCopies::blocks_of(const Copy& copy) const {
  return copy.is_result == is_writing_ ? (copy.ids.size() + kBlockRows - 1) / kBlockRows : 0;
}

void SortedCopies::run(bool is_writing, ThreadPool& pool, std::uint32_t threads) {
  is_writing_ = is_writing;
  std::uint32_t blocks = 0;
  for (const Copy& copy : copies_) blocks += blocks_of(copy);
  pool.parallel_for(*this, blocks, threads);
  pool.finish(*this);
}

void SortedCopies::run_block(std::uint32_t block) {
  Copy* copy = copies_.data();
  for (; block >= blocks_of(*copy); ++copy) block -= blocks_of(*copy);
  const std::size_t first = std::size_t{block} * kBlockRows;
  const std::span ids = copy->ids.subspan(first, std::min<std::size_t>(kBlockRows, copy->ids.size() - first));
  std::byte* sorted = copy->bytes.data() + (first * copy->stride);
  const std::size_t column_bytes = std::size_t{copy->column_rows} * copy->stride;
  const bool has_other_writers = is_writing_ && ids.size() < copy->ids.size();
  if (copy->column_rows / kMostRowsPerCopy <= ids.size() && column_bytes <= kCacheBytes &&
      !has_other_writers) {
    read_ahead(copy->column, column_bytes);
  }
  // The rows are numbers, references, vectors or matrices.
  switch (copy->stride) {
    case 1:
      return move_rows<1>(copy->column, ids, sorted, is_writing_);
    case 2:
      return move_rows<2>(copy->column, ids, sorted, is_writing_);
    case 4:
      return move_rows<4>(copy->column, ids, sorted, is_writing_);
    case 8:
      return move_rows<8>(copy->column, ids, sorted, is_writing_);
    case 12:
      return move_rows<12>(copy->column, ids, sorted, is_writing_);
    case 16:
      return move_rows<16>(copy->column, ids, sorted, is_writing_);
    default:
      return move_rows<kMaxWidth * sizeof(float)>(copy->column, ids, sorted, is_writing_);
  }
}

}  // namespace parvi::kernel
