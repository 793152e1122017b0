cmake_minimum_required(VERSION 3.24)
project(parvi LANGUAGES CXX)

include(wasm-build/flags.cmake)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS cpp/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/cpp/bindings/[^/]*$")
add_library(parvi_engine STATIC ${engine_sources})
target_include_directories(parvi_engine PUBLIC cpp)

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
