find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Compiling takes far longer than running, and the library under test stays optimised.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(sinew_test_support STATIC ${support_sources})
target_include_directories(sinew_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(sinew_test_support PRIVATE
  SINEW_PROJECT_DIR="${PROJECT_SOURCE_DIR}" SINEW_PROGRAM="$<TARGET_FILE:sinew_cli>")
target_link_libraries(sinew_test_support PUBLIC
  sinew::sinew GTest::gmock GTest::gtest_main rapidcheck fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(sinew_test_support sinew_cli)

# One program for each folder, such as sinew_formats_tests.
add_custom_target(sinew_tests)
file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
foreach(source IN LISTS test_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME layer)
  set(program sinew_${layer}_tests)
  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE sinew_test_support)
    add_dependencies(sinew_tests ${program})
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
      PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
  endif()
  target_sources(${program} PRIVATE ${source})
endforeach()

add_test(NAME Install.BuildsAndRunsTheManualsExample
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DBUILD_DIR=${PROJECT_BINARY_DIR}
          -DGENERATOR=${CMAKE_GENERATOR} -P ${CMAKE_CURRENT_SOURCE_DIR}/install/check.cmake)

if(TARGET sinew_addon)
  add_dependencies(sinew_blender_tests sinew_addon)
endif()
