find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sinew_cli ${sources})
set_target_properties(sinew_cli PROPERTIES OUTPUT_NAME sinew)
target_compile_definitions(sinew_cli PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew_cli PRIVATE sinew::sinew CLI11::CLI11)
