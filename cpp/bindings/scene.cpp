// Plain exports, so that the build can ship them with parvi/scene and leave them out of the core.

#include <emscripten/emscripten.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "memory/arena.hpp"
#include "scene/cull.hpp"
#include "scene/depth_sort.hpp"
#include "scene/pack.hpp"
#include "scene/transforms.hpp"

using parvi::Block;
using parvi::ThreadPool;
using parvi::ecs::World;
using std::uint32_t;
namespace scene = parvi::scene;

namespace {

// The wrapper writes these floats before a cull.
struct View {
  scene::Sphere sphere;
  std::array<scene::Frustum, scene::kMaxFrusta> frusta;
};

View view;

const float* matrices_of(World* world, uint32_t component) {
  return reinterpret_cast<const float*>(world->component(component).columns.data(0));
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE scene::Transforms* scene_create_transforms(World* world, uint32_t transform,
                                                                uint32_t matrix, uint32_t relation) {
  return parvi::heap_new<scene::Transforms>(*world, transform, matrix, relation);
}

EMSCRIPTEN_KEEPALIVE void scene_delete_transforms(scene::Transforms* transforms) {
  parvi::heap_delete(transforms);
}

EMSCRIPTEN_KEEPALIVE uint32_t scene_list_without_matrix(scene::Transforms* transforms) {
  return transforms->list_without_matrix();
}

// Returns 0, or one more than an id on a cycle, or -1 when memory runs out.
EMSCRIPTEN_KEEPALIVE int scene_update_transforms(scene::Transforms* transforms, uint32_t threads) {
  const auto cycle = transforms->update(ThreadPool::shared(), threads);
  return cycle ? static_cast<int>(*cycle + 1) : -1;
}

EMSCRIPTEN_KEEPALIVE void* scene_view() { return &view; }

// The calls below take listed ids. Those of the first three all have the matrix.

EMSCRIPTEN_KEEPALIVE uint32_t scene_cull(World* world, uint32_t matrix, uint32_t count, uint32_t frusta,
                                         uint32_t threads) {
  return scene::cull(matrices_of(world, matrix), view.sphere, {view.frusta.data(), frusta},
                     {world->scratch(), count}, ThreadPool::shared(), threads);
}

// The list must have the spare words after the ids.
EMSCRIPTEN_KEEPALIVE void scene_sort(World* world, uint32_t matrix, uint32_t count, float x, float y,
                                     float z) {
  scene::sort_back_to_front(matrices_of(world, matrix), view.sphere.center, {x, y, z},
                            {world->scratch(), count}, world->scratch() + count);
}

// Every listed id has the component, and the column has `width` floats in a row.
EMSCRIPTEN_KEEPALIVE void scene_pack_rows(World* world, uint32_t component, uint32_t column, uint32_t width,
                                          uint32_t count, float* out, uint32_t threads) {
  scene::pack_rows(reinterpret_cast<const float*>(world->component(component).columns.data(column)), width,
                   {world->scratch(), count}, out, ThreadPool::shared(), threads);
}

// x, y, z and w are the field's default.
EMSCRIPTEN_KEEPALIVE void scene_pack_field(World* world, uint32_t component, uint32_t column,
                                           scene::ElementType type, uint32_t width, float x, float y, float z,
                                           float w, uint32_t count, float* out, uint32_t stride,
                                           uint32_t threads) {
  const parvi::ecs::Component& owner = world->component(component);
  const std::array fallback{x, y, z, w};
  const scene::FieldSource field{.rows = owner.columns.data(column),
                                 .type = type,
                                 .width = width,
                                 .members = &owner.members,
                                 .fallback = fallback.data()};
  scene::pack_field(field, {world->scratch(), count}, out, stride, ThreadPool::shared(), threads);
}

// Zeroed arena memory to pack into, since users can reach views of it. Null when memory runs out.
EMSCRIPTEN_KEEPALIVE Block* scene_create_buffer(uint32_t floats) {
  Block block = parvi::Arena::shared().allocate(std::uint64_t{floats} * sizeof(float));
  if (!block) return nullptr;
  std::fill_n(block.data(), block.size(), std::byte{0});
  return parvi::heap_new<Block>(std::move(block));
}

EMSCRIPTEN_KEEPALIVE void* scene_buffer_data(Block* block) { return block->data(); }

EMSCRIPTEN_KEEPALIVE void scene_delete_buffer(Block* block) { parvi::heap_delete(block); }
}
