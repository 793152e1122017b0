#pragma once

#include <cstdint>
#include <memory>

#include "jobs/thread_pool.hpp"
#include "memory/arena.hpp"
#include "particles/death_marks.hpp"
#include "particles/integrate.hpp"
#include "particles/layouts.hpp"

namespace parvi::particles {

// A pool of fixed capacity whose living particles are its first alive() slots.
// Every method belongs to the thread pool's owner, and first finishes this system's pending step.
class ParticleSystem final : private Job {
 public:
  struct Options {
    std::uint32_t capacity;
    Layout layout;
    std::uint64_t seed;
    Gravity gravity;
  };

  using Owner = std::unique_ptr<ParticleSystem, HeapDeleter>;

  // The particles that one thread takes at a time.
  static constexpr std::uint32_t kBlock = 8 * DeathMarks::kRegion;

  // Null when memory runs out.
  [[nodiscard]] static Owner create(const Options& options, ThreadPool& threads);

  ParticleSystem(const Options& options, ThreadPool& threads, Block storage, DeathMarks deaths);
  ParticleSystem(const ParticleSystem&) = delete;
  ParticleSystem& operator=(const ParticleSystem&) = delete;
  ~ParticleSystem() { settle(); }

  // Spawns as many of `count` particles as fit, and returns how many that is.
  std::uint32_t emit(std::uint32_t count, const Emission& emission);

  // Integrates on up to `threads` threads, then removes the expired. May leave the step pending in the
  // thread pool. Allocates nothing, once the threads have been started.
  void step(Duration<float> dt, std::uint32_t threads);

  [[nodiscard]] std::uint32_t alive();

  // The living particles, interleaved. A split pool packs them into a second block on every call, and
  // returns null if there is no memory for it. The address never changes.
  [[nodiscard]] const Particle* vertices();

  // The arrays of a split pool. Their addresses never change.
  [[nodiscard]] SplitPool fields();

 private:
  void settle() { threads_.finish(*this); }
  void run_block(std::uint32_t block) override;
  void conclude() override;

  template <typename Visitor>
  void visit_pool(Visitor visitor) const;

  Options options_;
  ThreadPool& threads_;
  Block storage_;
  Block packed_;
  DeathMarks deaths_;
  Spawner spawner_;
  std::uint64_t spawned_ = 0;
  // Workers read these two during a step. The owner writes them only between steps.
  std::uint32_t alive_ = 0;
  Duration<float> dt_{};
};

}  // namespace parvi::particles
