#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>

#include "jobs/routine.hpp"
#include "particles/extras.hpp"
#include "particles/particle.hpp"
#include "particles/turbulence.hpp"

namespace parvi::particles {

// Pulls each velocity towards that of the air. Drag is a wind that stands still.
struct Wind {
  Triple<Velocity<float>> velocity;
  Rate<float> strength;

  void push(std::span<Four> tile, Duration<float> dt) const;
};

// An inverse square, softened within `radius` so that nothing is flung from the centre.
struct Attractor {
  Triple<Position<float>> position;
  Quantity<float, 3, -2> strength;
  Position<float> radius;

  void push(std::span<Four> tile, Duration<float> dt) const;
};

// Everything behind it is solid.
struct Plane {
  Triple<Position<float>> position;
  // Of length 1.
  Triple<Ratio<float>> normal;
  Ratio<float> restitution;
  Ratio<float> friction;
  bool kills;

  void collide(std::span<Four> tile) const;
};

// A user's compiled code. It works on the pool itself, so it runs ahead of the tiles and of every other
// force.
struct KernelForce {
  static constexpr std::uint32_t kMaxFields = 4 + Extras::kMaxFields;
  static constexpr std::uint32_t kMaxUniforms = 64;

  // Not owned.
  Routine* routine;
  std::array<std::byte*, kMaxFields> bases{};
  // The last of them is the time step.
  std::uint32_t uniform_count = 0;
  std::array<double, kMaxUniforms> uniforms{};
};

struct Force {
  // A force that is switched off has no law.
  using Law = std::variant<std::monostate, Wind, Attractor, Turbulence, Plane, KernelForce>;

  Law law;
  // How far a turbulence has run. It outlasts a change of law, so that the field does not jump.
  double cycles = 0;

  // On the owner's thread, before each step.
  void begin_step(Duration<float> dt);
  // Whether the calling thread can run it.
  [[nodiscard]] bool admit() const;
  // Before the particles are gathered into tiles.
  void run_kernel(std::uint32_t begin, std::uint32_t end) const;
  // Before they move.
  void push(std::span<Four> tile, Duration<float> dt) const;
  // After they have.
  void collide(std::span<Four> tile) const;
};

}  // namespace parvi::particles
