#include "particles/particle_system.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <random>
#include <vector>

#include "jobs/warm_up.hpp"

namespace parvi::particles {
namespace {

using Floats = std::array<float, 8>;
constexpr std::array<float, 3> kGravity{0.3F, -9.81F, 1.7F};

// The specification: integrate everything in plain f32, then swap-remove.
void reference_step(std::vector<Floats>& pool, float dt) {
  for (Floats& particle : pool) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      particle[3 + axis] += kGravity[axis] * dt;
      particle[axis] += particle[3 + axis] * dt;
    }
    particle[6] -= dt;
  }
  for (std::size_t i = 0; i < pool.size();) {
    if (pool[i][6] <= 0) {
      pool[i] = pool.back();
      pool.pop_back();
    } else {
      ++i;
    }
  }
}

std::vector<Floats> contents(ParticleSystem& system) {
  const auto* first = reinterpret_cast<const Floats*>(system.vertices());
  return {first, first + system.alive()};
}

bool same_bits(const std::vector<Floats>& a, const std::vector<Floats>& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(Floats)) == 0);
}

Emission living_for(float seconds) {
  return {.position = {{{1}, {-2}, {3}}}, .velocity = {{{4}, {5}, {-6}}}, .lifetime = {seconds}};
}

// Mostly single particles, with some long runs that die together.
void fill_with_runs(ParticleSystem& system, std::mt19937& random) {
  const auto run = [&] { return random() % 40 == 0 ? 1 + (random() % 100) : 1; };
  while (system.emit(run(), living_for(static_cast<float>(random() % 1000) / 2000)) > 0);
}

class Particles : public testing::TestWithParam<Layout> {
 protected:
  ParticleSystem::Owner make(std::uint32_t capacity, std::uint64_t seed = 0) {
    const Gravity gravity{{{kGravity[0]}, {kGravity[1]}, {kGravity[2]}}};
    return ParticleSystem::create(
        {.capacity = capacity, .layout = GetParam(), .seed = seed, .gravity = gravity}, pool);
  }

  static constexpr std::uint32_t kEnoughForFiveThreads = (10 * ParticleSystem::kBlock) + 7;
  ThreadPool pool;
};

INSTANTIATE_TEST_SUITE_P(BothLayouts, Particles, testing::Values(Layout::kInterleaved, Layout::kSplit));

TEST_P(Particles, StepsAreBitEqualToThePlainLoopOnAnyThreadCount) {
  warm_up(pool, 5);
  std::mt19937 random(3);
  for (const std::uint32_t threads : {1U, 2U, 5U}) {
    for (const std::uint32_t capacity : {1U, 3U, 31U, 32U, 33U, 1023U, 1025U, kEnoughForFiveThreads}) {
      const auto system = make(capacity, capacity);
      for (const float dt : {1.0F / 240, 0.0F, 0.05F, 0.3F}) {
        fill_with_runs(*system, random);
        auto expected = contents(*system);
        for (int step = 0; step < 2; ++step) {
          system->step({dt}, threads);
          reference_step(expected, dt);
        }
        ASSERT_TRUE(same_bits(contents(*system), expected)) << threads << " " << capacity << " " << dt;
      }
      EXPECT_EQ(system->alive(), 0U);
    }
  }
}

TEST_P(Particles, OneEmitEqualsSingleSpawnsAndARefusedSpawnDrawsNothing) {
  const auto bulk = make(101, 9);
  const auto single = make(101, 9);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(bulk->emit(round == 0 ? 500 : 101, living_for(1)), 101U);
    for (int i = 0; i < 101; ++i) ASSERT_EQ(single->emit(1, living_for(1)), 1U);
    EXPECT_TRUE(same_bits(contents(*bulk), contents(*single)));
    bulk->step({1}, 1);
    single->step({1}, 1);
  }
}

TEST_P(Particles, AnEmitDuringAStepLandsAfterIt) {
  const auto system = make(kEnoughForFiveThreads);
  system->emit(kEnoughForFiveThreads, living_for(1));
  system->step({1}, 3);
  ASSERT_NE(pool.pending_ticket(), 0U);
  EXPECT_EQ(system->emit(2, living_for(0.5F)), 2U);
  EXPECT_EQ(contents(*system).at(1)[6], 0.5F);
}

TEST_P(Particles, DestructionFinishesAPendingStep) {
  auto system = make(kEnoughForFiveThreads);
  system->emit(kEnoughForFiveThreads, living_for(1));
  system->step({0.1F}, 3);
  ASSERT_NE(pool.pending_ticket(), 0U);
  system.reset();
  EXPECT_EQ(pool.pending_ticket(), 0U);
}

TEST_P(Particles, EmittingAndSteppingAllocateNothing) {
  warm_up(pool, 2);
  const auto system = make(kEnoughForFiveThreads);
  // With room for one allocation, the probe below is refused if anything before it took that one.
  limit_allocations(1);
  for (const std::uint32_t threads : {1U, 2U}) {
    system->emit(1000, living_for(0.1F));
    system->emit(kEnoughForFiveThreads, living_for(1));
    system->step({0.2F}, threads);
  }
  const std::uint32_t alive = system->alive();
  const bool untouched = allocation_permitted();
  limit_allocations(-1);
  EXPECT_TRUE(untouched);
  EXPECT_EQ(alive, kEnoughForFiveThreads - 1000);
}

TEST_P(Particles, AFailedCreationLeavesNothingBehind) {
  const std::size_t arena_bytes = Arena::shared().bytes_in_use();
  ASSERT_TRUE(make(5000));
  const long heap_blocks = live_heap_blocks();
  long allowed = 0;
  for (bool made = false; !made; ++allowed) {
    limit_allocations(allowed);
    made = make(5000) != nullptr;
    limit_allocations(-1);
    EXPECT_EQ(Arena::shared().bytes_in_use(), arena_bytes);
    EXPECT_EQ(live_heap_blocks(), heap_blocks);
  }
  EXPECT_GT(allowed, 2);
}

TEST_P(Particles, OnlyASplitPoolNeedsMemoryForItsVertices) {
  const auto system = make(100);
  system->emit(7, living_for(1));
  limit_allocations(0);
  const Particle* vertices = system->vertices();
  limit_allocations(-1);
  EXPECT_EQ(vertices == nullptr, GetParam() == Layout::kSplit);
  EXPECT_EQ(contents(*system).size(), 7U);
}

}  // namespace
}  // namespace parvi::particles
