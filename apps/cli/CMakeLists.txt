find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sinew_cli ${sources})
add_executable(sinew::cli ALIAS sinew_cli)
set_target_properties(sinew_cli PROPERTIES OUTPUT_NAME sinew EXPORT_NAME cli)
include(${PROJECT_SOURCE_DIR}/cmake/SinewConvert.cmake)
target_compile_definitions(sinew_cli PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew_cli PRIVATE sinew::sinew CLI11::CLI11)
