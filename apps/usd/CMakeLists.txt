# A project of its own, since OpenUSD may bring its own C++ library, oneTBB and Python.
cmake_minimum_required(VERSION 3.25)
project(sinew_usd LANGUAGES C CXX DESCRIPTION "Composes a USD stage for Sinew")

find_package(Threads REQUIRED)
find_package(pxr CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sinew-usd ${sources})
set_target_properties(sinew-usd PROPERTIES
  CXX_STANDARD 20 CXX_SCAN_FOR_MODULES OFF UNITY_BUILD ON INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_options(sinew-usd PRIVATE
  "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra;-Wshadow;-Wno-deprecated>")
target_link_libraries(sinew-usd PRIVATE usdGeom usdShade)
install(TARGETS sinew-usd)
