find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sinew_bench ${sources} ${PROJECT_SOURCE_DIR}/tests/support/bodies.cpp
  ${PROJECT_SOURCE_DIR}/tests/support/fbx_text.cpp)
sinew_unity_build(sinew_bench)
target_include_directories(sinew_bench PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(sinew_bench PRIVATE SINEW_PROJECT_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(sinew_bench PRIVATE sinew::sinew fmt::fmt TBB::tbb benchmark::benchmark_main)

# One program for each comparison with a baseline: ratio/skin_ratio.cpp is sinew_skin_ratio.
add_library(sinew_ratio_main STATIC ratio/ratio.cpp)
target_compile_definitions(sinew_ratio_main PRIVATE SINEW_PROJECT_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(sinew_ratio_main PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sinew_ratio_main PUBLIC sinew::sinew fmt::fmt hwy::hwy)

file(GLOB ratio_sources CONFIGURE_DEPENDS ratio/*_ratio.cpp)
foreach(source IN LISTS ratio_sources)
  cmake_path(GET source STEM name)
  add_executable(sinew_${name} ${source})
  target_link_libraries(sinew_${name} PRIVATE sinew_ratio_main)
endforeach()

# Like the runtime, these baselines are compiled once for each instruction set.
add_library(sinew_first_release STATIC ratio/first_blend.cpp ratio/first_sample.cpp)
target_include_directories(sinew_first_release PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(sinew_first_release PRIVATE
  $<TARGET_PROPERTY:sinew_runtime,COMPILE_DEFINITIONS>)
target_link_libraries(sinew_first_release PRIVATE sinew_ratio_main)
target_link_libraries(sinew_blend_ratio PRIVATE sinew_first_release)
target_link_libraries(sinew_frame_ratio PRIVATE sinew_first_release)

find_package(assimp REQUIRED)
target_link_libraries(sinew_load_ratio PRIVATE assimp::assimp)

target_link_libraries(sinew_lod_ratio PRIVATE meshoptimizer::meshoptimizer)

target_sources(sinew_raster_ratio PRIVATE ${PROJECT_SOURCE_DIR}/tests/outside/mesa.cpp)
target_include_directories(sinew_raster_ratio PRIVATE ${PROJECT_SOURCE_DIR}/tests)
pkg_check_modules(osmesa REQUIRED IMPORTED_TARGET osmesa)
target_link_libraries(sinew_raster_ratio PRIVATE PkgConfig::osmesa TBB::tbb)
