#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "particles/death_marks.hpp"
#include "particles/lanes.hpp"
#include "particles/particle.hpp"

namespace parvi::particles {

enum class Layout : std::uint8_t { kInterleaved, kSplit };

template <typename T>
void apply_moves(T* array, Moves moves) {
  for (const Move move : moves) array[move.to] = array[move.from];
}

// The two ways to arrange a pool. Each is a cheap view of bytes that it does not own.

// An array of structures: the pool is the vertex buffer.
struct InterleavedPool {
  Particle* particles;

  [[nodiscard]] Particle get(std::uint32_t index) const { return particles[index]; }
  void set(std::uint32_t index, const Particle& particle) const { particles[index] = particle; }
  void apply(Moves moves) const { apply_moves(particles, moves); }

  [[nodiscard]] Four get_four(std::uint32_t first) const {
    const auto* at = reinterpret_cast<const float*>(particles + first);
    const auto [px, py, pz, vx] = transpose4(load4(at), load4(at + 8), load4(at + 16), load4(at + 24));
    const auto [vy, vz, lifetime, size] =
        transpose4(load4(at + 4), load4(at + 12), load4(at + 20), load4(at + 28));
    return {.position = {{{px}, {py}, {pz}}},
            .velocity = {{{vx}, {vy}, {vz}}},
            .lifetime = {lifetime},
            .size = size};
  }

  void set_four(std::uint32_t first, const Four& four) const {
    const auto& [p, v, lifetime, size] = four;
    const auto fronts = transpose4(p[0].value, p[1].value, p[2].value, v[0].value);
    const auto backs = transpose4(v[1].value, v[2].value, lifetime.value, size);
    for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
      auto* at = reinterpret_cast<float*>(particles + first + lane);
      store4(at, fronts[lane]);
      store4(at + 4, backs[lane]);
    }
  }
};

// A structure of arrays, one for each field.
struct SplitPool {
  // With this many slots in every array, each array starts on a cache line.
  static constexpr std::uint32_t kSlotMultiple = 16;

  SplitPool(std::byte* bytes, std::size_t slots)
      : position(reinterpret_cast<decltype(position)>(bytes)),
        velocity(reinterpret_cast<decltype(velocity)>(position + slots)),
        lifetime(reinterpret_cast<decltype(lifetime)>(velocity + slots)),
        size(reinterpret_cast<decltype(size)>(lifetime + slots)) {}

  [[nodiscard]] Particle get(std::uint32_t index) const {
    return {.position = position[index],
            .velocity = velocity[index],
            .lifetime = lifetime[index],
            .size = size[index]};
  }

  void set(std::uint32_t index, const Particle& particle) const {
    position[index] = particle.position;
    velocity[index] = particle.velocity;
    lifetime[index] = particle.lifetime;
    size[index] = particle.size;
  }

  [[nodiscard]] Four get_four(std::uint32_t first) const {
    return {.position = load_triples<Position<Float4>>(reinterpret_cast<const float*>(position + first)),
            .velocity = load_triples<Velocity<Float4>>(reinterpret_cast<const float*>(velocity + first)),
            .lifetime = {load4(reinterpret_cast<const float*>(lifetime + first))},
            .size = load4(size + first)};
  }

  void set_four(std::uint32_t first, const Four& four) const {
    store_triples(reinterpret_cast<float*>(position + first), four.position);
    store_triples(reinterpret_cast<float*>(velocity + first), four.velocity);
    store4(reinterpret_cast<float*>(lifetime + first), four.lifetime.value);
    store4(size + first, four.size);
  }

  void apply(Moves moves) const {
    apply_moves(position, moves);
    apply_moves(velocity, moves);
    apply_moves(lifetime, moves);
    apply_moves(size, moves);
  }

  // Each triple is copied as a vector of four. Its spare lane comes from within the pool, since another array
  // follows, and the next store overwrites it.
  void pack(std::uint32_t count, Particle* packed) const {
    const SplitPool from = *this;
    for (std::uint32_t i = 0; i < count; ++i) {
      auto* floats = reinterpret_cast<float*>(packed + i);
      store4(floats, load4(reinterpret_cast<const float*>(from.position + i)));
      store4(floats + 3, load4(reinterpret_cast<const float*>(from.velocity + i)));
      packed[i].lifetime = from.lifetime[i];
      packed[i].size = from.size[i];
    }
  }

  std::array<Position<float>, 3>* position;
  std::array<Velocity<float>, 3>* velocity;
  Duration<float>* lifetime;
  float* size;
};

}  // namespace parvi::particles
