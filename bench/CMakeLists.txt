find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sinew_bench ${sources} ${PROJECT_SOURCE_DIR}/tests/support/fbx_text.cpp)
target_include_directories(sinew_bench PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sinew_bench PRIVATE sinew::sinew fmt::fmt benchmark::benchmark_main)
