cmake_minimum_required(VERSION 3.25)
project(sinew VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Takes a skinned character from the tool it was made in to an engine")

option(SINEW_BUILD_TESTS "Build the tests" OFF)
option(SINEW_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(SINEW_VIEWER "Build `sinew view`, if SDL2 and Dear ImGui are found" ON)
option(SINEW_RUNTIME_ONLY "Build sinew::runtime and nothing else, which needs Highway alone" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(SINEW_CCACHE ccache)
if(SINEW_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${SINEW_CCACHE})
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # Fused multiply-add would make the bytes written depend on the processor.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                      -ffp-contract=off)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlap where a literal is added to a std::string.
  add_compile_options(-Wno-restrict)
endif()

include(GNUInstallDirs)
include(cmake/Layers.cmake)

if(SINEW_RUNTIME_ONLY)
  find_package(hwy REQUIRED)
  add_subdirectory(src/runtime)
  include(cmake/Install.cmake)
  return()
endif()

include(cmake/Dependencies.cmake)
add_subdirectory(src)
add_subdirectory(apps/cli)
if(SINEW_VIEWER)
  add_subdirectory(apps/viewer)
endif()
include(cmake/Install.cmake)

if(SINEW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(SINEW_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
