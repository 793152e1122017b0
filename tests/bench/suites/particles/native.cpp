// The engine's particle step as a native program, which native.mjs drives a line at a time.
// Arguments: layout, count, dt, the lifetime of a replacement, and a file through which floats pass.
// At the start, that file holds each particle's first lifetime.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "particles/particle_system.hpp"

namespace {

namespace particles = parvi::particles;

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

particles::Emission launch(float lifetime) {
  return {.position = {}, .velocity = {{{0}, {5}, {0}}}, .lifetime = {lifetime}};
}

template <typename Prepare, typename Run>
double median_milliseconds(Milliseconds budget, Prepare prepare, Run run) {
  std::vector<double> times;
  for (const auto deadline = Clock::now() + budget; times.empty() || Clock::now() < deadline;) {
    prepare();
    const auto start = Clock::now();
    run();
    times.push_back(Milliseconds(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6) return EXIT_FAILURE;
  const auto layout =
      std::string(argv[1]) == "soa" ? particles::Layout::kSplit : particles::Layout::kInterleaved;
  const auto count = static_cast<std::uint32_t>(std::strtoul(argv[2], nullptr, 10));
  const float dt = std::strtof(argv[3], nullptr);
  const particles::Emission replacement = launch(std::strtof(argv[4], nullptr));
  const char* file = argv[5];

  const auto system = particles::ParticleSystem::create(
      {.capacity = count, .layout = layout, .seed = 0, .gravity = {{{0}, {-9.81F}, {0}}}},
      parvi::ThreadPool::shared());
  if (!system) return EXIT_FAILURE;
  std::ifstream lifetimes(file, std::ios::binary);
  for (float lifetime = 0; lifetimes.read(reinterpret_cast<char*>(&lifetime), sizeof lifetime);) {
    system->emit(1, launch(lifetime));
  }

  const auto refill = [&] { system->emit(count, replacement); };
  const auto step = [&] { system->step({dt}, 1); };
  std::string command;
  for (double argument = 0; std::cin >> command >> argument;) {
    double answer = 0;
    if (command == "refill") refill();
    if (command == "step") step();
    if (command == "measure") answer = median_milliseconds(Milliseconds(argument), refill, step);
    if (command == "snapshot") {
      std::ofstream(file, std::ios::binary)
          .write(reinterpret_cast<const char*>(system->vertices()),
                 static_cast<std::streamsize>(system->alive() * sizeof(particles::Particle)));
    }
    std::cout << answer << '\n' << std::flush;
  }
}
