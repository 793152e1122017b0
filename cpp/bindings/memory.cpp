#include <emscripten/bind.h>
#include <malloc.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "memory/arena.hpp"

namespace parvi::bindings {
namespace {

std::size_t bytes_in_use() {
  return mallinfo().uordblks - pages::bytes_taken_from_heap() + Arena::shared().bytes_in_use();
}

bool could_hold(double heap_bytes, double arena_bytes) {
  const auto arena = static_cast<std::uint64_t>(arena_bytes);
  const std::uint64_t lacking = arena - std::min<std::uint64_t>(arena, Arena::shared().spare_bytes());
  const std::uint64_t total = static_cast<std::uint64_t>(heap_bytes) + lacking;
  return lacking > 0 ? pages::could_supply_arena(total) : pages::could_supply(total);
}

}  // namespace

EMSCRIPTEN_BINDINGS(memory) {
  emscripten::function("bytesInUse", &bytes_in_use);
  emscripten::function("couldHold", &could_hold);
}

}  // namespace parvi::bindings
