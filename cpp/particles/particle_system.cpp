#include "particles/particle_system.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace parvi::particles {
namespace {

Block allocate_slots(std::uint32_t capacity) {
  constexpr std::uint64_t kMultiple = SplitPool::kSlotMultiple;
  return Arena::shared().allocate((capacity + kMultiple - 1) / kMultiple * kMultiple * sizeof(Particle));
}

InterleavedPool interleaved(const Block& block) { return {reinterpret_cast<Particle*>(block.data())}; }

SplitPool split(const Block& block) { return {block.data(), block.size() / sizeof(Particle)}; }

}  // namespace

ParticleSystem::Owner ParticleSystem::create(const Options& options, ThreadPool& threads) {
  Block storage = allocate_slots(options.capacity);
  DeathMarks deaths;
  if (!storage || !deaths.resize(options.capacity)) return nullptr;
  return Owner(heap_new<ParticleSystem>(options, threads, std::move(storage), std::move(deaths)));
}

ParticleSystem::ParticleSystem(const Options& options, ThreadPool& threads, Block storage, DeathMarks deaths)
    : options_(options),
      threads_(threads),
      storage_(std::move(storage)),
      deaths_(std::move(deaths)),
      spawner_(options.seed) {}

template <typename Visitor>
void ParticleSystem::visit_pool(Visitor visitor) const {
  if (options_.layout == Layout::kInterleaved) {
    visitor(interleaved(storage_));
  } else {
    visitor(split(storage_));
  }
}

std::uint32_t ParticleSystem::emit(std::uint32_t count, const Emission& emission) {
  settle();
  count = std::min(count, options_.capacity - alive_);
  visit_pool([count, emission, spawner = spawner_, slot = alive_, ordinal = spawned_](auto pool) {
    for (std::uint32_t i = 0; i < count; ++i) pool.set(slot + i, spawner.make(emission, ordinal + i));
  });
  alive_ += count;
  spawned_ += count;
  return count;
}

void ParticleSystem::step(Duration<float> dt, std::uint32_t threads) {
  settle();
  dt_ = dt;
  threads_.parallel_for(*this, (alive_ + kBlock - 1) / kBlock, threads);
}

void ParticleSystem::run_block(std::uint32_t block) {
  const std::uint32_t begin = block * kBlock;
  const std::uint32_t end = std::min(begin + kBlock, alive_);
  visit_pool(
      [&](auto pool) { integrate(pool, begin, end, {.gravity = options_.gravity, .dt = dt_}, deaths_); });
}

void ParticleSystem::conclude() {
  visit_pool(
      [this](auto pool) { alive_ = deaths_.compact(alive_, [pool](Moves moves) { pool.apply(moves); }); });
}

std::uint32_t ParticleSystem::alive() {
  settle();
  return alive_;
}

const Particle* ParticleSystem::vertices() {
  settle();
  if (options_.layout == Layout::kInterleaved) return interleaved(storage_).particles;
  if (!packed_) packed_ = allocate_slots(options_.capacity);
  if (!packed_) return nullptr;
  Particle* packed = interleaved(packed_).particles;
  split(storage_).pack(alive_, packed);
  return packed;
}

SplitPool ParticleSystem::fields() {
  assert(options_.layout == Layout::kSplit);
  settle();
  return split(storage_);
}

}  // namespace parvi::particles
