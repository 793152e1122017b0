set(PARVI_GOOGLETEST_DIR "/usr/src/googletest" CACHE PATH "A folder that holds GoogleTest's sources")
set(PARVI_SANITIZERS "" CACHE STRING "The value of -fsanitize, if any")
option(PARVI_FUZZER "Build the libFuzzer program in place of the suite" OFF)

# Tests compile quickly at -O1. The engine is optimised as it ships, except under a sanitizer.
add_compile_options(-O1)
add_link_options(-O1)
if(PARVI_SANITIZERS)
  set(sanitize -fsanitize=${PARVI_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_compile_options(${sanitize})
  add_link_options(${sanitize})
  target_compile_options(parvi_engine PRIVATE -O1 ${sanitize})
else()
  target_compile_options(parvi_engine PRIVATE -O3)
endif()

if(PARVI_FUZZER)
  add_executable(parvi_fuzzer snapshot/fuzzer.cpp)
  target_include_directories(parvi_fuzzer PRIVATE .)
  target_link_libraries(parvi_fuzzer PRIVATE parvi_engine)
  target_link_options(parvi_fuzzer PRIVATE -fsanitize=fuzzer)
  return()
endif()

# GoogleTest is compiled here because Emscripten and the sanitizers each need their own build of it.
set(gtest_dir ${PARVI_GOOGLETEST_DIR}/googletest)
add_library(gtest_main STATIC ${gtest_dir}/src/gtest-all.cc ${gtest_dir}/src/gtest_main.cc)
target_include_directories(gtest_main SYSTEM PUBLIC ${gtest_dir}/include PRIVATE ${gtest_dir})
target_compile_options(gtest_main PRIVATE -O0 -w)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(parvi_tests ${test_sources})
target_include_directories(parvi_tests PRIVATE .)
target_link_libraries(parvi_tests PRIVATE parvi_engine gtest_main)

if(EMSCRIPTEN)
  target_link_options(parvi_tests PRIVATE -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sNODERAWFS -sSTACK_SIZE=1MB)
  set_target_properties(parvi_tests PROPERTIES SUFFIX ".cjs")
endif()

add_test(NAME parvi_tests COMMAND parvi_tests)
set_tests_properties(parvi_tests PROPERTIES TIMEOUT 240)
