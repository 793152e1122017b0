#include <emscripten/bind.h>
#include <malloc.h>

#include <cstddef>

#include "memory/arena.hpp"

namespace parvi::bindings {
namespace {

std::size_t bytes_in_use() { return mallinfo().uordblks + Arena::shared().bytes_in_use(); }

}  // namespace

EMSCRIPTEN_BINDINGS(memory) { emscripten::function("bytesInUse", &bytes_in_use); }

}  // namespace parvi::bindings
