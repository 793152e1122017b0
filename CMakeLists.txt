cmake_minimum_required(VERSION 3.24)
project(parvi LANGUAGES CXX)

include(wasm-build/flags.cmake)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS cpp/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/cpp/bindings/[^/]*$")
add_library(parvi_engine STATIC ${engine_sources})
target_include_directories(parvi_engine PUBLIC cpp)

# The kernel compiler runs once for each kernel, so a host takes longer to load it than to run it.
set(compiler_sources ${engine_sources})
list(FILTER compiler_sources INCLUDE REGEX "/cpp/kernel/(ir|codegen)/")
if(EMSCRIPTEN)
  set_source_files_properties(${compiler_sources} PROPERTIES COMPILE_OPTIONS -Oz)
endif()

# V8 unrolls loops itself, so doing it here only makes the download larger. counting.cpp is the exception.
file(GLOB rolled_sources cpp/ecs/*.cpp cpp/memory/*.cpp cpp/bindings/world.cpp cpp/bindings/gather.cpp)
list(FILTER rolled_sources EXCLUDE REGEX "/counting\\.cpp$")
if(EMSCRIPTEN)
  set_source_files_properties(${rolled_sources} PROPERTIES COMPILE_OPTIONS -fno-unroll-loops)
endif()

# Four ids that are loaded as a vector must be taken out of it again one by one, which costs more than it saves.
if(EMSCRIPTEN)
  set_source_files_properties(cpp/scene/cull.cpp cpp/scene/transforms.cpp cpp/kernel/runtime/sorted_copies.cpp
                              PROPERTIES COMPILE_OPTIONS -fno-slp-vectorize)
endif()

option(PARVI_TESTS "Build the GoogleTest suite, with validators and allocation faults" OFF)

if(PARVI_TESTS)
  target_compile_definitions(parvi_engine PUBLIC PARVI_CHECKED)
  enable_testing()
  add_subdirectory(tests/cpp)
elseif(EMSCRIPTEN)
  file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  add_executable(engine ${binding_sources})
  target_link_libraries(engine PRIVATE parvi_engine)
  target_link_options(engine PRIVATE ${PARVI_MODULE_LINK_FLAGS})
endif()
