#pragma once

#include <cmath>
#include <numbers>

// Sine and cosine of an angle in whole turns, to within 3e-7. libm's would put their tables in the core.
namespace parvi::particles {

inline constexpr float kTurn = 2 * std::numbers::pi_v<float>;

inline float sin_turns(float turns) {
  turns -= std::rint(turns);
  const float x = kTurn * std::copysign(0.25F - std::abs(std::abs(turns) - 0.25F), turns);
  const float x2 = x * x;
  const float tail = (1.0F / 5040) - (x2 * ((1.0F / 362880) - (x2 * (1.0F / 39916800))));
  return x * (1 - (x2 * ((1.0F / 6) - (x2 * ((1.0F / 120) - (x2 * tail))))));
}

inline float cos_turns(float turns) { return sin_turns(turns + 0.25F); }

}  // namespace parvi::particles
