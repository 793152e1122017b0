#pragma once

#include <cstdint>

#include "particles/death_marks.hpp"
#include "particles/layouts.hpp"

namespace parvi::particles {

// What is the same for every particle in one step.
struct Step {
  Gravity gravity;
  Duration<float> dt;
};

// Advances the particles in [begin, end) and marks those that expire. `begin` starts a region of marks.
// Safe to run at once on ranges that do not overlap.
void integrate(InterleavedPool pool, std::uint32_t begin, std::uint32_t end, Step step, DeathMarks& deaths);
void integrate(SplitPool pool, std::uint32_t begin, std::uint32_t end, Step step, DeathMarks& deaths);

}  // namespace parvi::particles
