#pragma once

#include <cstdint>
#include <optional>

#include "ecs/world.hpp"
#include "jobs/thread_pool.hpp"
#include "scene/transform_order.hpp"

namespace parvi::scene {

// Computes the world matrices of one world along one relation.
//
// The transform component has three columns: a position, a quaternion and a scale. The matrix component has
// one. The order is kept for as long as neither they nor the relation gain or lose a member. It does not
// outlast a reset of the world, which moves no version.
class Transforms final : private Job {
 public:
  Transforms(ecs::World& world, std::uint32_t transform, std::uint32_t matrix, std::uint32_t relation)
      : world_(world),
        transform_(world.component(transform)),
        matrix_(world.component(matrix)),
        relation_(world.component(relation)) {}

  // Lists in the world's scratch the entities that have a transform and no matrix.
  std::uint32_t list_without_matrix();

  // Returns kNoId, or an id on a cycle, or nothing when memory runs out. Only the first writes any matrix.
  [[nodiscard]] std::optional<ecs::Id> update(ThreadPool& pool, std::uint32_t threads);

 private:
  static constexpr std::uint64_t kNoVersion = ~std::uint64_t{0};
  static constexpr std::uint32_t kRootBlockIds = 2048;

  // Entities with no target need no order, so threads share them even while entities come and go.
  enum class Stage : std::uint8_t { kRoots, kSubtrees };

  void run(Stage stage, std::uint32_t blocks, ThreadPool& pool, std::uint32_t threads);
  void run_block(std::uint32_t block) override;
  // The number of ids is a multiple of four.
  void compute_roots(std::span<const ecs::Id> ids) const;
  void compute(std::span<const Link> links) const;

  ecs::World& world_;
  const ecs::Component& transform_;
  const ecs::Component& matrix_;
  const ecs::Component& relation_;
  TransformOrder order_;
  Stage stage_ = Stage::kRoots;
  std::uint64_t ordered_version_ = kNoVersion;
};

}  // namespace parvi::scene
