#include "particles/integrate.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "particles/lanes.hpp"

namespace parvi::particles {
namespace {

constexpr std::uint32_t kGroup = DeathMarks::kGroup;

// The law of motion, for one axis or for four lanes. `kick` is gravity * dt.
template <typename T>
void accelerate_and_move(Position<T>& position, Velocity<T>& velocity, Velocity<T> kick, Duration<T> dt) {
  velocity += kick;
  position += velocity * dt;
}

float kick_along(std::size_t axis, const Step& step) {
  const Velocity<float> kick = step.gravity[axis] * step.dt;
  return kick.value;
}

// Advances four particles at a time and returns their new lifetimes.
template <typename Pool>
class FourAtOnce;

// A particle takes two overlapping vectors, [px py pz vx] and [vx vy vz lifetime], and no shuffle.
// The lifetime rides in the velocity's spare lane, where its kick is -dt. The position's spare lane holds
// nonsense, which the velocity's store then overwrites.
template <>
class FourAtOnce<InterleavedPool> {
 public:
  FourAtOnce(InterleavedPool pool, const Step& step)
      : particles_(pool.particles),
        kick_{Float4{kick_along(0, step), kick_along(1, step), kick_along(2, step), -step.dt.value}},
        dt_{splat4(step.dt.value)} {}

  Duration<Float4> operator()(std::uint32_t first) const {
    Particle* four = particles_ + first;
    const Float4 a = advance(four[0]);
    const Float4 b = advance(four[1]);
    const Float4 c = advance(four[2]);
    return {last_lanes(a, b, c, advance(four[3]))};
  }

 private:
  Float4 advance(Particle& particle) const {
    auto* floats = reinterpret_cast<float*>(&particle);
    Position<Float4> position{load4(floats)};
    Velocity<Float4> velocity{load4(floats + 3)};
    accelerate_and_move(position, velocity, kick_, dt_);
    store4(floats, position.value);
    store4(floats + 3, velocity.value);
    return velocity.value;
  }

  Particle* particles_;
  Velocity<Float4> kick_;
  Duration<Float4> dt_;
};

// Four triples are three vectors, [x y z x] [y z x y] [z x y z], so the kick rotates with them.
template <>
class FourAtOnce<SplitPool> {
 public:
  FourAtOnce(SplitPool pool, const Step& step) : pool_(pool), dt_{splat4(step.dt.value)} {
    const float x = kick_along(0, step);
    const float y = kick_along(1, step);
    const float z = kick_along(2, step);
    kicks_ = {{{Float4{x, y, z, x}}, {Float4{y, z, x, y}}, {Float4{z, x, y, z}}}};
  }

  Duration<Float4> operator()(std::uint32_t first) const {
    auto* positions = reinterpret_cast<float*>(pool_.position + first);
    auto* velocities = reinterpret_cast<float*>(pool_.velocity + first);
    advance(positions, velocities, kicks_[0]);
    advance(positions + 4, velocities + 4, kicks_[1]);
    advance(positions + 8, velocities + 8, kicks_[2]);
    auto* lifetimes = reinterpret_cast<float*>(pool_.lifetime + first);
    Duration<Float4> lifetime{load4(lifetimes)};
    lifetime -= dt_;
    store4(lifetimes, lifetime.value);
    return lifetime;
  }

 private:
  void advance(float* positions, float* velocities, Velocity<Float4> kick) const {
    Position<Float4> position{load4(positions)};
    Velocity<Float4> velocity{load4(velocities)};
    accelerate_and_move(position, velocity, kick, dt_);
    store4(positions, position.value);
    store4(velocities, velocity.value);
  }

  SplitPool pool_;
  std::array<Velocity<Float4>, 3> kicks_{};
  Duration<Float4> dt_;
};

// Advances a whole group and returns its marks, with no branch on who died.
template <typename Pool>
[[gnu::always_inline]] inline std::uint32_t advance_group(const FourAtOnce<Pool>& advance,
                                                          std::uint32_t first) {
  std::uint32_t marks = 0;
  for (std::uint32_t i = 0; i < kGroup; i += kLanes)
    marks |= nonpositive_lanes(advance(first + i).value) << i;
  return marks;
}

// The same for the pool's last group, when it is not whole.
template <typename Pool>
[[gnu::noinline]] std::uint32_t advance_rest(Pool pool, std::uint32_t first, std::uint32_t end, Step step) {
  std::uint32_t marks = 0;
  for (std::uint32_t index = first; index < end; ++index) {
    Particle particle = pool.get(index);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      accelerate_and_move(particle.position[axis], particle.velocity[axis], step.gravity[axis] * step.dt,
                          step.dt);
    }
    particle.lifetime -= step.dt;
    pool.set(index, particle);
    marks |= static_cast<std::uint32_t>(particle.lifetime.value <= 0) << (index - first);
  }
  return marks;
}

template <typename Pool>
void integrate_range(Pool pool, std::uint32_t begin, std::uint32_t end, Step step, DeathMarks& deaths) {
  const FourAtOnce<Pool> advance(pool, step);
  for (; begin + DeathMarks::kRegion <= end; begin += DeathMarks::kRegion) {
    deaths.fill_region(begin, begin + DeathMarks::kRegion,
                       [&](std::uint32_t first) { return advance_group(advance, first); });
  }
  if (begin == end) return;
  // Only the pool's last region pays for the test and the registers that a partial group needs.
  deaths.fill_region(begin, end, [&](std::uint32_t first) {
    return first + kGroup <= end ? advance_group(advance, first) : advance_rest(pool, first, end, step);
  });
}

}  // namespace

void integrate(InterleavedPool pool, std::uint32_t begin, std::uint32_t end, Step step, DeathMarks& deaths) {
  integrate_range(pool, begin, end, step, deaths);
}

void integrate(SplitPool pool, std::uint32_t begin, std::uint32_t end, Step step, DeathMarks& deaths) {
  integrate_range(pool, begin, end, step, deaths);
}

}  // namespace parvi::particles
