#include "jobs/platform.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten/em_js.h>

// clang-format off
EM_JS_DEPS(platform, "$wasmTable")

// The copy is because some hosts compile no module from shared memory.
EM_JS(bool, link_module, (const std::byte* bytes, std::size_t size, std::uint32_t table_size), {
  try {
    if (wasmTable.length < table_size) wasmTable.grow(table_size - wasmTable.length);
    const module = new WebAssembly.Module(new Uint8Array(wasmMemory.buffer, bytes, size).slice());
    const {exports} = new WebAssembly.Instance(module, {env: {memory: wasmMemory, table: wasmTable}, "": wasmExports});
    for (const name in exports) if (+name > 0) wasmTable.set(+name, exports[name]);
    return true;
  } catch {
    return false;
  }
})

EM_JS(std::uint32_t, table_length, (), { return wasmTable.length; })
// clang-format on

namespace parvi::platform {

bool link(std::span<const std::byte> module, std::uint32_t table_size) {
  return link_module(module.data(), module.size(), table_size);
}

std::uint32_t first_free_slot() {
  // The first call comes before any growth, since a caller needs this to know what size to ask for.
  static std::uint32_t slot = 0;
  if (slot == 0) slot = table_length();
  return slot;
}

}  // namespace parvi::platform

#endif
