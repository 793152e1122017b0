#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "jobs/thread_pool.hpp"
#include "kernel/runtime/inputs.hpp"

namespace parvi::kernel {

// Copies of columns in the order that a searching program reads and writes them. They are made one column at
// a time, which the cache can hold, where the program would wait for a miss in each column of each row.
class SortedCopies final : private Job {
 public:
  // Makes room in each field of a kind. Returns false when memory runs out.
  [[nodiscard]] bool reserve(const Signature& signature, FieldKind kind, std::uint32_t rows);

  // Points kOwnRows and kResults fields at copies in the order of `rows`. The kNeighbours fields follow
  // `slots`, if there are any. Where `slots` is the start of `rows` itself, the two share their copies.
  void make(const Signature& signature, std::span<const ecs::Id> rows, std::span<const ecs::Id> slots,
            JobInputs& inputs, ThreadPool& pool, std::uint32_t threads);
  // Moves what the program has stored to the columns.
  void write_results(ThreadPool& pool, std::uint32_t threads);

 private:
  static constexpr std::uint32_t kBlockRows = 32 * 1024;

  struct Copy {
    // Only its capacity is used.
    Vector<std::byte> bytes;
    // Set for each run. There are no ids if there is nothing to copy.
    std::byte* column = nullptr;
    std::span<const ecs::Id> ids;
    std::uint32_t stride = 0;
    std::uint32_t column_rows = 0;
    bool is_result = false;
  };

  [[nodiscard]] std::uint32_t blocks_of(const Copy& copy) const;
  void run(bool is_writing, ThreadPool& pool, std::uint32_t threads);
  void run_block(std::uint32_t block) override;

  // By field.
  Vector<Copy> copies_;
  bool is_writing_ = false;
};

}  // namespace parvi::kernel
