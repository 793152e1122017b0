#include <emscripten/bind.h>

#include <cstdint>

#include "bindings/address.hpp"
#include "particles/particle_system.hpp"

// What a handle's delete() runs.
template <>
void emscripten::internal::raw_destructor<parvi::ParticleSystem>(parvi::ParticleSystem* ptr) {
  parvi::heap_delete(ptr);
}

namespace parvi::bindings {
namespace {

// `seed` is a safe integer.
ParticleSystem* create(std::uint32_t capacity, bool split, double seed, float gx, float gy, float gz) {
  const ParticleSystem::Options options{.capacity = capacity,
                                        .layout = split ? Layout::kSplit : Layout::kInterleaved,
                                        .seed = static_cast<std::uint64_t>(static_cast<std::int64_t>(seed)),
                                        .gravity = {{{gx}, {gy}, {gz}}}};
  return ParticleSystem::create(options, ThreadPool::shared()).release();
}

std::uint32_t emit(ParticleSystem& system, std::uint32_t count, float px, float py, float pz, float vx,
                   float vy, float vz, float lifetime) {
  return system.emit(
      count, {.position = {{{px}, {py}, {pz}}}, .velocity = {{{vx}, {vy}, {vz}}}, .lifetime = {lifetime}});
}

void step(ParticleSystem& system, float dt, std::uint32_t threads) { system.step({dt}, threads); }
std::uint32_t alive(ParticleSystem& system) { return system.alive(); }
Address vertices(ParticleSystem& system) { return address_of(system.vertices()); }

template <auto Field>
Address field(ParticleSystem& system) {
  return address_of(system.fields().*Field);
}

}  // namespace

EMSCRIPTEN_BINDINGS(particles) {
  emscripten::class_<ParticleSystem>("Particles")
      .class_function("create", &create, emscripten::allow_raw_pointers())
      .function("emit", &emit)
      .function("step", &step)
      .function("alive", &alive)
      .function("vertices", &vertices)
      .function("positions", &field<&SplitPool::position>)
      .function("velocities", &field<&SplitPool::velocity>)
      .function("lifetimes", &field<&SplitPool::lifetime>)
      .function("sizes", &field<&SplitPool::size>);
}

}  // namespace parvi::bindings
