#pragma once

#include <cstdint>
#include <span>

#include "particles/extras.hpp"
#include "particles/forces.hpp"
#include "particles/integrate.hpp"

namespace parvi::particles {

// The step of a system that has forces or curves. It copies a few hundred particles at a time into a tile,
// where each lane is a particle, so that every force is one short loop that serves both layouts.
// It also steps the unused slots that fill up the last four, and nobody reads those.
struct EffectStep {
  Step step;
  std::span<const Force> forces;
  const Extras& extras;

  // As `integrate`.
  template <typename Pool>
  void run(Pool pool, std::uint32_t begin, std::uint32_t end, DeathMarks& deaths) const;
};

// Applies the curves to the particles in [begin, end), which have just been born.
template <typename Pool>
void animate_newborn(Pool pool, const Extras& extras, std::uint32_t begin, std::uint32_t end);

}  // namespace parvi::particles
