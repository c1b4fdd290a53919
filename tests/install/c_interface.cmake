# The installed C library, found through pkg-config and CMake, and called from Python by ctypes.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
set(work ${BUILD_DIR}/c-check)
file(REMOVE_RECURSE ${work})
run(${CMAKE_COMMAND} --install ${BUILD_DIR} --prefix ${work}/installed)
file(RENAME ${work}/installed ${work}/moved)
file(GLOB_RECURSE library ${work}/moved/libsinew_c.so)
if(NOT library)
  message("Skipped: this test is for ELF systems")
  return()
endif()
cmake_path(GET library PARENT_PATH libraries)

run(nm --dynamic --defined-only --format=just-symbols ${library})
string(REGEX MATCHALL "[^\n]+" exported "${output}")
file(READ ${SOURCE_DIR}/bindings/c/sinew.h header)
string(REGEX MATCHALL "\nSINEW_API [^(]+" declared "${header}")
list(TRANSFORM declared REPLACE "^.*[ *]" "")
list(SORT declared)
list(SORT exported)
if(NOT exported STREQUAL declared)
  message(FATAL_ERROR "The library exports ${exported}\nThe header declares ${declared}")
endif()

set(ENV{PKG_CONFIG_PATH} ${libraries}/pkgconfig)
run(pkg-config --cflags --libs sinew)
separate_arguments(flags UNIX_COMMAND "${output}")
run(cc -std=c99 -pedantic -Wall -Wextra -Werror ${SOURCE_DIR}/examples/play_from_c.c ${flags}
    -Wl,-rpath,${libraries} -o ${work}/by_pkg_config)

file(WRITE ${work}/source/CMakeLists.txt
  "cmake_minimum_required(VERSION 3.25)\nproject(game C)\nfind_package(sinew REQUIRED COMPONENTS c)\n"
  "add_executable(by_cmake ${SOURCE_DIR}/examples/play_from_c.c)\n"
  "target_link_libraries(by_cmake PRIVATE sinew::c)\n")
run(${CMAKE_COMMAND} -S ${work}/source -B ${work} -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${work}/moved
    ${highway_alone} -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON)
run(${CMAKE_COMMAND} --build ${work})

foreach(program by_pkg_config by_cmake)
  run(${work}/${program} ${SOURCE_DIR}/samples/hero.fbx wave)
  if(NOT output MATCHES "highest at 1.489")
    message(FATAL_ERROR "${program} printed: ${output}")
  endif()
endforeach()

run(python3 ${SOURCE_DIR}/tests/c/through_ctypes.py ${library} ${SOURCE_DIR}/samples)
