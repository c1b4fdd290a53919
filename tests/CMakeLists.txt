find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Compiling takes far longer than running, and the library under test stays optimised.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(sinew_test_support STATIC ${support_sources})
sinew_unity_build(sinew_test_support)
target_include_directories(sinew_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(sinew_test_support PRIVATE
  SINEW_PROJECT_DIR="${PROJECT_SOURCE_DIR}" SINEW_PROGRAM="$<TARGET_FILE:sinew_cli>")
target_link_libraries(sinew_test_support PUBLIC
  sinew::sinew GTest::gmock GTest::gtest_main rapidcheck fmt::fmt hwy::hwy
  nlohmann_json::nlohmann_json)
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
    sinew_unity_build(${program})
    target_link_libraries(${program} PRIVATE sinew_test_support)
    add_dependencies(sinew_tests ${program})
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
      PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
  endif()
  target_sources(${program} PRIVATE ${source})
endforeach()

target_link_libraries(sinew_c_tests PRIVATE sinew::c)

pkg_check_modules(osmesa IMPORTED_TARGET osmesa)
if(osmesa_FOUND)
  target_sources(sinew_outside_tests PRIVATE outside/mesa.cpp)
  target_link_libraries(sinew_outside_tests PRIVATE PkgConfig::osmesa)
else()
  set_source_files_properties(outside/mesa_test.cpp outside/dds_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

if(WIN32)
  add_executable(sinew_windows_child io/windows_child.cpp)
  target_include_directories(sinew_windows_child PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(sinew_windows_child PRIVATE sinew::sinew sinew_utf8_arguments)
  add_dependencies(sinew_io_tests sinew_windows_child)
endif()

add_library(sinew_fuzz_targets OBJECT fuzz/targets.cpp fuzz/seeds.cpp fuzz/maya_seeds.cpp
                                      fuzz/entry.cpp)
sinew_unity_build(sinew_fuzz_targets)
target_link_libraries(sinew_fuzz_targets PUBLIC sinew_test_support)
target_link_libraries(sinew_fuzz_tests PRIVATE sinew_fuzz_targets)
if(SINEW_BUILD_FUZZERS)
  add_executable(sinew_fuzz)
  target_link_libraries(sinew_fuzz PRIVATE sinew_fuzz_targets)
  target_link_options(sinew_fuzz PRIVATE -fsanitize=fuzzer)
endif()

set(packed_hero ${CMAKE_CURRENT_BINARY_DIR}/hero.sinew)
add_custom_command(OUTPUT ${packed_hero}
  COMMAND sinew_cli convert ${PROJECT_SOURCE_DIR}/samples/hero.fbx --max-influences 4 -o ${packed_hero}
  DEPENDS sinew_cli ${PROJECT_SOURCE_DIR}/samples/hero.fbx VERBATIM)
set(samples ${PROJECT_SOURCE_DIR}/samples)
file(GLOB moves ${samples}/moves/*.bvh)
set(humanoids)
foreach(source library.sinew.json hero.fbx robot.gltf)
  cmake_path(GET source STEM name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/humanoid_${name}.sinew)
  add_custom_command(OUTPUT ${output}
    COMMAND sinew_cli convert ${samples}/${source} --humanoid -o ${output}
            "$<$<STREQUAL:${name},library>:--input-scale;cm>"
    DEPENDS sinew_cli ${samples}/${source} ${moves} VERBATIM COMMAND_EXPAND_LISTS)
  list(APPEND humanoids ${output})
endforeach()
add_custom_target(sinew_packed_hero DEPENDS ${packed_hero} ${humanoids})
add_dependencies(sinew_tests sinew_packed_hero play_on_cpu mix_clips shared_clips skin_by_hand
  convert_in_memory play_from_c)

add_test(NAME Examples.PlayAndSkinOnTheCpu COMMAND play_on_cpu ${packed_hero} walk wave)
# Where Blender has the highest point, one second into the wave.
set_tests_properties(Examples.PlayAndSkinOnTheCpu PROPERTIES
  PASS_REGULAR_EXPRESSION "-0.112 1.489 -0.064")
add_test(NAME Examples.MixClips COMMAND mix_clips ${packed_hero})
add_test(NAME Examples.ShareClips COMMAND shared_clips ${CMAKE_CURRENT_BINARY_DIR}/frame ${humanoids})
# A second's walk, two of speeding up and a second's run cover 7.5 m on the library's own legs, of
# 0.85 m. The robot's are 1.085 m.
set_tests_properties(Examples.ShareClips PROPERTIES
  PASS_REGULAR_EXPRESSION "right_foot.*left_foot.*travelled 9\\.6 m")
add_test(NAME Examples.SkinByHand COMMAND skin_by_hand ${PROJECT_SOURCE_DIR}/samples/hero.fbx)
add_test(NAME Examples.ConvertInMemory COMMAND convert_in_memory ${PROJECT_SOURCE_DIR}/samples/hero.fbx)
# A sanitizer's libraries come with the flags for C++.
set_target_properties(play_from_c PROPERTIES LINKER_LANGUAGE CXX)
add_test(NAME Examples.PlayFromC COMMAND play_from_c ${samples}/hero.fbx wave)
set_tests_properties(Examples.PlayFromC PROPERTIES PASS_REGULAR_EXPRESSION "highest at 1.489")
if(TARGET skin_on_gpu)
  add_dependencies(sinew_tests skin_on_gpu)
  add_test(NAME Examples.SkinInAVertexShader COMMAND skin_on_gpu ${packed_hero} walk)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Manual.CommandsRunAndCodeIsCompiled
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual/follow.py $<TARGET_FILE:sinew_cli>)

function(sinew_install_test name script)
  add_test(NAME Install.${name}
    COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DBUILD_DIR=${PROJECT_BINARY_DIR}
            -DGENERATOR=${CMAKE_GENERATOR} -DPACKED_HERO=${packed_hero}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/install/${script})
  set_tests_properties(Install.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()
# Other projects would lack the flags of a build for fuzzing, or for another processor.
if(SINEW_INSTALL AND NOT SINEW_BUILD_FUZZERS AND NOT CMAKE_CROSSCOMPILING)
  sinew_install_test(BuildsAndRunsTheManualsExample check.cmake)
  sinew_install_test(ServesCAndAnotherLanguage c_interface.cmake)
  sinew_install_test(BuildsTheRuntimeAlone runtime_only.cmake)
  sinew_install_test(ConvertsAnAssetAgainOnlyWhenItsFilesChange convert.cmake)
  sinew_install_test(IsFetchedFromAGitUrl fetch.cmake)
  sinew_install_test(MakesADebThatRunsByItself deb.cmake)
endif()
