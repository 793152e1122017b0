#pragma once

#include <array>
#include <cstdint>

#include "particles/units.hpp"

namespace parvi::particles {

// One vertex, exactly as the GPU reads it.
struct Particle {
  std::array<Position<float>, 3> position;
  std::array<Velocity<float>, 3> velocity;
  Duration<float> lifetime;
  float size;
};
static_assert(sizeof(Particle) == 32 && alignof(Particle) == 4);

using Gravity = std::array<Acceleration<float>, 3>;

// What a spawn is given, before chance has its say.
struct Emission {
  std::array<Position<float>, 3> position;
  std::array<Velocity<float>, 3> velocity;
  Duration<float> lifetime;
};

// Gives each new particle its jitter and size. They depend on nothing but the seed and the spawn's ordinal.
class Spawner {
 public:
  explicit Spawner(std::uint64_t seed) : key_(mix(seed)) {}

  [[nodiscard]] Particle make(const Emission& emission, std::uint64_t ordinal) const {
    const std::uint64_t first = mix(key_ + (((2 * ordinal) + 1) * kStride));
    const std::uint64_t second = mix(key_ + (((2 * ordinal) + 2) * kStride));
    Particle particle{.position = emission.position,
                      .velocity = emission.velocity,
                      .lifetime = emission.lifetime,
                      .size = 0.1F + (0.9F * unit(second >> 32U))};
    particle.velocity[0] += {unit(first) - 0.5F};
    particle.velocity[1] += {unit(first >> 32U) - 0.5F};
    particle.velocity[2] += {unit(second) - 0.5F};
    return particle;
  }

 private:
  // The constants are those of the SplitMix64 generator, whose nth output needs no earlier one.
  static constexpr std::uint64_t kStride = 0x9E3779B97F4A7C15;

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
  }

  // The low 24 bits as a number in [0, 1), which a float holds exactly.
  static float unit(std::uint64_t bits) {
    return static_cast<float>(static_cast<std::int32_t>(bits & 0xFFFFFFU)) * 0x1p-24F;
  }

  std::uint64_t key_;
};

}  // namespace parvi::particles
