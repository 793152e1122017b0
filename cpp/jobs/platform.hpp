#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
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

#else

inline void sleep_while(Signal& signal, std::uint32_t value) { signal.wait(value); }
inline void wake_all(Signal& signal) { signal.notify_all(); }
inline void yield() { std::this_thread::yield(); }
inline std::size_t memory_pages() { return 0; }
inline void notice_memory_growth() {}

#endif

}  // namespace parvi::platform
