#include "particles/forces.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>

namespace parvi::particles {
namespace {

template <typename Q>
void assign_where(Int4 mask, Triple<Q>& target, const Triple<Q>& value) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    target[axis].value = mask ? value[axis].value : target[axis].value;
  }
}

}  // namespace

// The implicit form of dv/dt = strength * (wind - v), which cannot overshoot however long the step is.
void Wind::push(std::span<Four> tile, Duration<float> dt) const {
  // Decay stops here, short of the denormal numbers that processors are slow with.
  constexpr float kAtRest = 1e-12F;
  const Ratio<float> pull{std::min((strength * dt).value, std::numeric_limits<float>::max())};
  const auto share = splat4(pull / (Ratio<float>{1} + pull));
  const auto air = splat4(velocity);
  for (Four& four : tile) {
    auto gap = air - four.velocity;
    for (auto& axis : gap) axis.value = abs4(axis.value) < kAtRest ? splat4(0) : axis.value;
    four.velocity = four.velocity + (gap * share);
  }
}

void Attractor::push(std::span<Four> tile, Duration<float> dt) const {
  const auto centre = splat4(position);
  const auto softening = splat4(radius * radius);
  const auto pull = splat4(strength * dt);
  for (Four& four : tile) {
    const auto towards = centre - four.position;
    const auto square = dot(towards, towards) + softening;
    four.velocity = four.velocity + (towards * (pull / (square * sqrt4(square))));
  }
}

void Plane::collide(std::span<Four> tile) const {
  const auto origin = splat4(position);
  const auto up = splat4(normal);
  const auto rebound = splat4(restitution);
  const auto grip = splat4(friction * (Ratio<float>{1} + restitution));
  const Ratio<Float4> one{splat4(1)};
  for (Four& four : tile) {
    const auto depth = dot(origin - four.position, up);
    const Int4 is_behind = depth.value > 0;
    if (true_lanes(is_behind) == 0) continue;
    if (kills) {
      four.lifetime.value = is_behind ? splat4(0) : four.lifetime.value;
      continue;
    }
    assign_where(is_behind, four.position, four.position + (up * depth));

    // Coulomb friction takes speed in proportion to the impact, so a slide is as long at any time step.
    const Velocity<Float4> impact{-dot(four.velocity, up).value};
    const auto slide = four.velocity + (up * impact);
    const Ratio<Float4> lost{saturate4((grip * impact / sqrt4(dot(slide, slide))).value)};
    const auto bounced = (slide * (one - lost)) + (up * (impact * rebound));
    assign_where(is_behind & (impact.value > 0), four.velocity, bounced);
  }
}

void Force::begin_step(Duration<float> dt) {
  if (auto* kernel = std::get_if<KernelForce>(&law)) kernel->uniforms[kernel->uniform_count - 1] = dt.value;
  auto* turbulence = std::get_if<Turbulence>(&law);
  if (turbulence == nullptr) return;
  turbulence->set_time(cycles);
  cycles += static_cast<double>(turbulence->speed().value) * dt.value;
}

bool Force::admit() const {
  const auto* kernel = std::get_if<KernelForce>(&law);
  return kernel == nullptr || kernel->routine->admit();
}

void Force::run_kernel(std::uint32_t begin, std::uint32_t end) const {
  const auto* kernel = std::get_if<KernelForce>(&law);
  if (kernel != nullptr)
    kernel->routine->run_range(kernel->bases.data(), kernel->uniforms.data(), begin, end);
}

// Not std::visit, whose table of functions would keep them in the core.
void Force::push(std::span<Four> tile, Duration<float> dt) const {
  if (const auto* wind = std::get_if<Wind>(&law)) wind->push(tile, dt);
  if (const auto* attractor = std::get_if<Attractor>(&law)) attractor->push(tile, dt);
  if (const auto* turbulence = std::get_if<Turbulence>(&law)) turbulence->push(tile, dt);
}

void Force::collide(std::span<Four> tile) const {
  if (const auto* plane = std::get_if<Plane>(&law)) plane->collide(tile);
}

}  // namespace parvi::particles
