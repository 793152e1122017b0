# GoogleTest is compiled here because Emscripten and the sanitizers each need their own build of it.
set(PARVI_GOOGLETEST_DIR "/usr/src/googletest" CACHE PATH "A folder that holds GoogleTest's sources")
set(BUILD_GMOCK OFF)
set(INSTALL_GTEST OFF)
add_subdirectory(${PARVI_GOOGLETEST_DIR} googletest EXCLUDE_FROM_ALL)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(parvi_tests ${test_sources})
target_include_directories(parvi_tests PRIVATE .)
target_link_libraries(parvi_tests PRIVATE parvi_engine gtest_main)

if(EMSCRIPTEN)
  target_link_options(parvi_tests PRIVATE -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sNODERAWFS)
  set_target_properties(parvi_tests PROPERTIES SUFFIX ".cjs")
endif()

add_test(NAME parvi_tests COMMAND parvi_tests)
set_tests_properties(parvi_tests PROPERTIES TIMEOUT 240)
