# sinew_checked_sources(<target> <folder> [<used folder>...])
#
# Adds src/<folder> to the target. The build fails if one of its files includes a header from a
# folder that is not named.
function(sinew_checked_sources target folder)
  set(source_dir ${PROJECT_SOURCE_DIR}/src/${folder})
  file(GLOB files CONFIGURE_DEPENDS ${source_dir}/*.cpp ${source_dir}/*.hpp
       ${PROJECT_SOURCE_DIR}/include/sinew/${folder}/*.hpp)

  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.includes-checked)
  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" "-DALLOWED=${folder};${ARGN}" -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${files} ${script} COMMENT "Checking what ${folder} includes" VERBATIM)

  target_sources(${target} PRIVATE ${files} ${stamp})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
endfunction()

# sinew_layer(<folder> [USES <folder>...] [LIBRARIES <target>...])
#
# Compiles src/<folder> into the library.
function(sinew_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  string(REPLACE "/" "_" target "sinew_${folder}")
  add_library(${target} OBJECT)
  sinew_checked_sources(${target} ${folder} ${layer_USES})
  target_compile_definitions(${target} PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PRIVATE glm::glm fmt::fmt ${layer_LIBRARIES})
  target_sources(sinew PRIVATE $<TARGET_OBJECTS:${target}>)
  target_link_libraries(sinew PRIVATE fmt::fmt ${layer_LIBRARIES})
endfunction()
