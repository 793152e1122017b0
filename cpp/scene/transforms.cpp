#include "scene/transforms.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "scene/simd.hpp"

namespace parvi::scene {
namespace {

constexpr std::size_t kTileLinks = 32;
constexpr std::array<float, kMatrixFloats> kIdentity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// The nine elements of each link's rotation matrix, column by column.
using RotationTile = std::array<std::array<float, kTileLinks>, 9>;

// A lane is a link here. The formula is three.js's, which does not normalise the quaternion.
void fill_rotations(std::span<const Link> links, const float* rotations, RotationTile& tile) {
  const auto rotation = [&](std::size_t i) {
    return load4(rotations + (std::size_t{links[std::min(i, links.size() - 1)].id} * 4));
  };
  for (std::size_t i = 0; i < links.size(); i += kLanes) {
    const auto [x, y, z, w] = transpose4(rotation(i), rotation(i + 1), rotation(i + 2), rotation(i + 3));
    const Float4 x2 = x + x;
    const Float4 y2 = y + y;
    const Float4 z2 = z + z;
    store4(&tile[0][i], 1 - ((y * y2) + (z * z2)));
    store4(&tile[1][i], (x * y2) + (w * z2));
    store4(&tile[2][i], (x * z2) - (w * y2));
    store4(&tile[3][i], (x * y2) - (w * z2));
    store4(&tile[4][i], 1 - ((x * x2) + (z * z2)));
    store4(&tile[5][i], (y * z2) + (w * x2));
    store4(&tile[6][i], (x * z2) + (w * y2));
    store4(&tile[7][i], (y * z2) - (w * x2));
    store4(&tile[8][i], 1 - ((x * x2) + (y * y2)));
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
  pool.parallel_for(*this, blocks, transform_.members.count() > kRootBlockIds ? threads : 1);
  pool.finish(*this);
}

void Transforms::run_block(std::uint32_t block) {
  if (stage_ == Stage::kSubtrees) return compute(order_.block(block));
  constexpr std::uint32_t kWords = kRootBlockIds / ecs::kWordIds;
  std::array<Link, std::size_t{8} * ecs::kWordIds> roots;
  Link* end = roots.data();
  for (std::uint32_t word = block * kWords; word < (block + 1) * kWords; ++word) {
    const std::uint64_t bits =
        transform_.members.word(word) & matrix_.members.word(word) & ~relation_.members.word(word);
    ecs::for_each_bit(bits, word * ecs::kWordIds,
                      [&end](ecs::Id id) { *end++ = {.id = id, .parent = ecs::kNoId}; });
    if (end + ecs::kWordIds > roots.data() + roots.size())
      compute({roots.data(), std::exchange(end, roots.data())});
  }
  compute({roots.data(), end});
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
