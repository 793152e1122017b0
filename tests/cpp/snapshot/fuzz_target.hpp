#pragma once

#include <array>
#include <span>
#include <vector>

#include "snapshot/rig.hpp"

// What libFuzzer and the seeded mutations both run. An input is one byte that chooses the call, and then the
// structure of a message: there is no checksum to get past.

namespace parvi::snapshot {

struct FuzzCall {
  Kind kind;
  Intent intent;
};

inline constexpr std::array<FuzzCall, 5> kFuzzCalls{{{Kind::kWorld, Intent::kLoad},
                                                     {Kind::kWorld, Intent::kRestore},
                                                     {Kind::kFullState, Intent::kFollow},
                                                     {Kind::kFullState, Intent::kSwitch},
                                                     {Kind::kDiff, Intent::kFollow}}};

inline void start_fuzzed_sender(Rig& sender) {
  sender.play(3, 60);
  sender.diff();
}

// Valid inputs for each call.
inline std::vector<Blob> fuzz_seeds() {
  std::vector<Blob> seeds;
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    Rig sender;
    start_fuzzed_sender(sender);
    sender.play(seed, 15 * (seed + 1));
    const Blob diff = sender.diff();
    for (const FuzzCall& call : kFuzzCalls) {
      Blob input = call.kind == Kind::kDiff    ? diff
                   : call.kind == Kind::kWorld ? sender.save()
                                               : sender.full();
      input.insert(input.begin(), static_cast<std::byte>(&call - kFuzzCalls.data()));
      seeds.push_back(input);
    }
  }
  return seeds;
}

struct FuzzOutcome {
  Fault fault = Fault::kNone;
  // What went wrong, or the empty string.
  const char* finding = "";
};

inline FuzzOutcome fuzz(std::span<const std::byte> input) {
  if (input.empty()) return {};
  static const Blob state = [] {
    Rig sender;
    start_fuzzed_sender(sender);
    return sender.full();
  }();
  Rig replica;
  replica.play(1, 8);
  if (replica.apply(state, Kind::kFullState, Intent::kSwitch) != Fault::kNone)
    return {.finding = "no replica"};

  const Blob before = replica.save();
  const auto [kind, intent] = kFuzzCalls[static_cast<std::size_t>(input[0]) % kFuzzCalls.size()];
  const Fault fault = replica.apply(input.subspan(1), kind, intent, 2);
  if (*replica.world.fault() != '\0') return {fault, replica.world.fault()};
  const Blob after = replica.save();
  if (fault != Fault::kNone) return {fault, after == before ? "" : "a refused message changed the world"};
  if (replica.world->entities().extent() > Rig::kMaxIds) return {};

  // Whatever was accepted must be a world that can be saved again.
  Rig copy;
  const bool is_same =
      copy.apply(after, Kind::kWorld, Intent::kRestore) == Fault::kNone && copy.save() == after;
  return {fault, is_same ? "" : "the world does not survive a round trip"};
}

}  // namespace parvi::snapshot
