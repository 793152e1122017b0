#include "scene/transforms.hpp"

#include <algorithm>
#include <array>

#include "scene/simd.hpp"

namespace parvi::scene {
namespace {

constexpr std::size_t kTileLinks = 32;
constexpr std::array<float, kMatrixFloats> kIdentity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

using FourIds = std::array<ecs::Id, kLanes>;

// The nine elements of each link's rotation matrix, column by column.
using RotationTile = std::array<std::array<float, kTileLinks>, 9>;

// A lane is an entity here. The formula is three.js's, which does not normalise the quaternion.
[[gnu::always_inline]] inline std::array<Float4, 9> expand_rotations(const float* rotations,
                                                                     const FourIds& ids) {
  const auto rotation = [&](std::size_t lane) { return load4(rotations + (std::size_t{ids[lane]} * 4)); };
  const auto [x, y, z, w] = transpose4(rotation(0), rotation(1), rotation(2), rotation(3));
  const Float4 x2 = x + x;
  const Float4 y2 = y + y;
  const Float4 z2 = z + z;
  return {1 - ((y * y2) + (z * z2)), (x * y2) + (w * z2),       (x * z2) - (w * y2),
          (x * y2) - (w * z2),       1 - ((x * x2) + (z * z2)), (y * z2) + (w * x2),
          (x * z2) + (w * y2),       (y * z2) - (w * x2),       1 - ((x * x2) + (y * y2))};
}

void fill_rotations(std::span<const Link> links, const float* rotations, RotationTile& tile) {
  const auto id = [&](std::size_t i) { return links[std::min(i, links.size() - 1)].id; };
  for (std::size_t i = 0; i < links.size(); i += kLanes) {
    const auto elements = expand_rotations(rotations, {id(i), id(i + 1), id(i + 2), id(i + 3)});
    for (std::size_t element = 0; element < elements.size(); ++element)
      store4(&tile[element][i], elements[element]);
  }
}

}  // namespace

std::uint32_t Transforms::list_without_matrix() {
  ecs::Id* const first = world_.scratch();
  ecs::Id* end = first;
  transform_.members.for_each_group([&](std::uint32_t group) {
    end = ecs::write_ids(transform_.members.group(group) & ~matrix_.members.group(group), group, end);
  });
  return static_cast<std::uint32_t>(end - first);
}

std::optional<ecs::Id> Transforms::update(ThreadPool& pool, std::uint32_t threads) {
  const std::uint64_t version = transform_.version + matrix_.version + relation_.version;
  if (version != ordered_version_) {
    ordered_version_ = kNoVersion;
    const std::optional<ecs::Id> cycle =
        order_.build(transform_.members, matrix_.members, relation_, world_.entities().extent());
    if (cycle != ecs::kNoId) return cycle;
    ordered_version_ = version;
  } else if (threads > 1) {
    // Splitting costs more than threads save in one run, so it waits for an order that has lasted.
    order_.split();
  }
  run(Stage::kRoots, (world_.entities().extent() + kRootBlockIds - 1) / kRootBlockIds, pool, threads);
  compute(order_.trunk());
  run(Stage::kSubtrees, order_.block_count(), pool, threads);
  return ecs::kNoId;
}

void Transforms::run(Stage stage, std::uint32_t blocks, ThreadPool& pool, std::uint32_t threads) {
  stage_ = stage;
  // A world may have many ids and few transforms, which are not worth a thread.
  pool.parallel_for(*this, blocks, transform_.members.count() > TransformOrder::kBlockLinks ? threads : 1);
  pool.finish(*this);
}

void Transforms::run_block(std::uint32_t block) {
  if (stage_ == Stage::kSubtrees) return compute(order_.block(block));
  constexpr std::uint32_t kWords = kRootBlockIds / ecs::kWordIds;
  std::array<ecs::Id, kRootBlockIds + kLanes> roots;
  ecs::Id* end = roots.data();
  for (std::uint32_t word = block * kWords; word < (block + 1) * kWords; ++word) {
    const std::uint64_t bits =
        transform_.members.word(word) & matrix_.members.word(word) & ~relation_.members.word(word);
    ecs::for_each_bit(bits, word * ecs::kWordIds, [&end](ecs::Id id) { *end++ = id; });
  }
  for (; (end - roots.data()) % kLanes != 0; ++end) *end = end[-1];
  compute_roots({roots.data(), end});
}

void Transforms::compute_roots(std::span<const ecs::Id> ids) const {
  const auto* positions = reinterpret_cast<const float*>(transform_.columns.data(0));
  const auto* rotations = reinterpret_cast<const float*>(transform_.columns.data(1));
  const auto* scales = reinterpret_cast<const float*>(transform_.columns.data(2));
  auto* matrices = reinterpret_cast<float*>(matrix_.columns.data(0));
  for (std::size_t first = 0; first < ids.size(); first += kLanes) {
    const FourIds four{ids[first], ids[first + 1], ids[first + 2], ids[first + 3]};
    const auto m = expand_rotations(rotations, four);
    const auto xs = transpose4(m[0], m[1], m[2], Float4{});
    const auto ys = transpose4(m[3], m[4], m[5], Float4{});
    const auto zs = transpose4(m[6], m[7], m[8], Float4{});
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const float* at = positions + (std::size_t{four[lane]} * 3);
      const float* scale = scales + (std::size_t{four[lane]} * 3);
      float* matrix = matrices + (four[lane] * kMatrixFloats);
      // Adding zero turns -0 into 0, as the product with a parent's matrix does.
      store4(matrix, (xs[lane] + 0.0F) * scale[0]);
      store4(matrix + 4, (ys[lane] + 0.0F) * scale[1]);
      store4(matrix + 8, (zs[lane] + 0.0F) * scale[2]);
      store4(matrix + 12, Float4{at[0], at[1], at[2], 1} + 0.0F);
    }
  }
}

void Transforms::compute(std::span<const Link> links) const {
  const auto* positions = reinterpret_cast<const float*>(transform_.columns.data(0));
  const auto* rotations = reinterpret_cast<const float*>(transform_.columns.data(1));
  const auto* scales = reinterpret_cast<const float*>(transform_.columns.data(2));
  auto* matrices = reinterpret_cast<float*>(matrix_.columns.data(0));
  RotationTile tile{};

  for (std::size_t first = 0; first < links.size(); first += kTileLinks) {
    const std::span<const Link> some = links.subspan(first, std::min(kTileLinks, links.size() - first));
    fill_rotations(some, rotations, tile);
    // A lane is a row of the matrix here, so a link may depend on the one just before it.
    for (std::size_t i = 0; i < some.size(); ++i) {
      const auto [id, parent] = some[i];
      const float* above = parent == ecs::kNoId ? kIdentity.data() : matrices + (parent * kMatrixFloats);
      const Float4 x = load4(above);
      const Float4 y = load4(above + 4);
      const Float4 z = load4(above + 8);
      const Float4 origin = load4(above + 12);
      const float* at = positions + (std::size_t{id} * 3);
      const float* scale = scales + (std::size_t{id} * 3);
      float* matrix = matrices + (id * kMatrixFloats);
      store4(matrix, ((x * tile[0][i]) + (y * tile[1][i]) + (z * tile[2][i])) * scale[0]);
      store4(matrix + 4, ((x * tile[3][i]) + (y * tile[4][i]) + (z * tile[5][i])) * scale[1]);
      store4(matrix + 8, ((x * tile[6][i]) + (y * tile[7][i]) + (z * tile[8][i])) * scale[2]);
      store4(matrix + 12, (x * at[0]) + (y * at[1]) + (z * at[2]) + origin);
    }
  }
}

}  // namespace parvi::scene
