# Every flag that shapes the engine. This file is part of the generated module's source hash.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds once instead of twice, so contraction would make targets disagree.
add_compile_options(-pthread -fno-exceptions -ffp-contract=off -Wall -Wextra -Wshadow)
add_link_options(-pthread)

if(EMSCRIPTEN)
  # The pinned Binaryen is newer than the one this Emscripten asks for, which cannot optimise its output.
  add_compile_options(-msimd128 -Wno-version-check)
  add_link_options(-msimd128 -Wno-version-check -Wno-pthreads-mem-growth -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB
                   -sALLOW_TABLE_GROWTH)
  # Type information would bring the C++ runtime's casting code into the download. GoogleTest uses it.
  if(NOT PARVI_TESTS)
    add_compile_options(-fno-rtti)
  endif()
endif()

set(PARVI_MODULE_LINK_FLAGS
    --emit-tsd=engine.d.ts
    # Classic glue that starts synchronously: ES6 glue and top-level await each break some bundler.
    -sMODULARIZE
    -sWASM_ASYNC_COMPILATION=0
    -sDYNAMIC_EXECUTION=0
    -sPTHREAD_POOL_SIZE=0
    -sFILESYSTEM=0
    -sINCOMING_MODULE_JS_API=wasmBinary,mainScriptUrlOrBlob,wasmMemory
    # split.mjs sorts functions into parts by name, so two that happen to be equal must not be merged yet.
    --profiling-funcs
    -Wl,--no-demangle
    -sBINARYEN_EXTRA_PASSES=--skip-pass=duplicate-function-elimination
    # Unminified export names let the wrapper call per-entity functions with no trampoline.
    -lexports.js
    -sEXPORTED_RUNTIME_METHODS=wasmExports)
