#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>

#ifdef __EMSCRIPTEN__
#include <emscripten/threading.h>

#include <climits>
#include <cmath>
#endif

// What the pool needs from its host, in Wasm and natively.
namespace parvi::platform {

// A word that threads can sleep on. JavaScript sees it as one element of an Int32Array.
using Signal = std::atomic<std::uint32_t>;

#ifdef __EMSCRIPTEN__

// May return early. Only workers call it. It goes through libc because Node 20's baseline compiler
// overwrites a neighbouring local at a memory.atomic.wait32, so that instruction must not be inlined.
inline void sleep_while(Signal& signal, std::uint32_t value) {
  emscripten_futex_wait(&signal, value, INFINITY);
}

inline void wake_all(Signal& signal) { emscripten_futex_wake(&signal, INT_MAX); }

// Wasm has no instruction that gives the core away without sleeping.
inline void yield() {}

inline std::size_t memory_pages() { return __builtin_wasm_memory_size(0); }

// V8 checks bulk and atomic accesses against a size that each thread caches, so a thread that was
// running while another grew the memory traps in the new pages. Growing by nothing renews the cache.
inline void notice_memory_growth() { __builtin_wasm_memory_grow(0, 0); }

// Instantiates a Wasm module on this thread alone, after growing the thread's function table to at least
// `table_size`. The module may import env.memory, env.table and, from "", the engine's exports. It
// hands over its functions by putting them in the table, or by exporting each under its slot's number, in
// which case the host can collect it once the slot is reused. Returns false if the host refused.
[[nodiscard]] bool link(std::span<const std::byte> module, std::uint32_t table_size);

// The first slot of the table that the engine's own functions leave free. Only the owner calls it.
[[nodiscard]] std::uint32_t first_free_slot();

#else

inline void sleep_while(Signal& signal, std::uint32_t value) { signal.wait(value); }
inline void wake_all(Signal& signal) { signal.notify_all(); }
inline void yield() { std::this_thread::yield(); }
inline std::size_t memory_pages() { return 0; }
inline void notice_memory_growth() {}
[[nodiscard]] inline bool link(std::span<const std::byte> /*module*/, std::uint32_t /*table_size*/) {
  return false;
}
[[nodiscard]] inline std::uint32_t first_free_slot() { return 0; }

#endif

}  // namespace parvi::platform
