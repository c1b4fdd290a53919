# What a game links. It needs Highway alone, and no other part of Sinew.
add_library(sinew_runtime STATIC)
add_library(sinew::runtime ALIAS sinew_runtime)
set_target_properties(sinew_runtime PROPERTIES EXPORT_NAME runtime)
sinew_checked_sources(sinew_runtime runtime)
target_compile_features(sinew_runtime PUBLIC cxx_std_20)
target_include_directories(sinew_runtime PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sinew_runtime PRIVATE hwy::hwy)
# The kernels keep vectors in structs, which needs their size to be known when compiling.
target_compile_definitions(sinew_runtime PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(sinew_runtime PRIVATE -fno-exceptions -fno-rtti)
endif()
