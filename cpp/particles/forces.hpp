#pragma once

#include <span>
#include <variant>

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

struct Force {
  // A force that is switched off has no law.
  using Law = std::variant<std::monostate, Wind, Attractor, Turbulence, Plane>;

  Law law;
  // How far a turbulence has run. It outlasts a change of law, so that the field does not jump.
  double cycles = 0;

  // On the owner's thread, before each step.
  void begin_step(Duration<float> dt);
  // Before the particles move.
  void push(std::span<Four> tile, Duration<float> dt) const;
  // After they have.
  void collide(std::span<Four> tile) const;
};

}  // namespace parvi::particles
