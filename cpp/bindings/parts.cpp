// Loading the parts of the engine that travel with their entry points: see wasm-build/split.mjs.

#include <emscripten/emscripten.h>

#include <cstddef>

#include "jobs/thread_pool.hpp"
#include "memory/heap.hpp"

extern "C" {

EMSCRIPTEN_KEEPALIVE void* reserve_part(std::size_t size) { return parvi::heap_allocate(size); }

// Workers link a part later, so its bytes stay for good.
EMSCRIPTEN_KEEPALIVE bool link_part(std::byte* bytes, std::size_t size) {
  if (parvi::ThreadPool::shared().link_part({bytes, size})) return true;
  parvi::heap_release(bytes);
  return false;
}
}
