#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>

// What the pool needs from its host, in Wasm and natively.
namespace parvi::platform {

// A word that threads can sleep on. JavaScript sees it as one element of an Int32Array.
using Signal = std::atomic<std::uint32_t>;

#ifdef __EMSCRIPTEN__

// May return early. Traps on a browser's main thread, so only workers call it.
inline void sleep_while(Signal& signal, std::uint32_t value) {
  __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&signal), static_cast<int>(value), -1);
}

inline void wake_all(Signal& signal) {
  __builtin_wasm_memory_atomic_notify(reinterpret_cast<int*>(&signal), UINT32_MAX);
}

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
