# Builds and installs the runtime with no other library in reach, then builds a game against it.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
set(work ${BUILD_DIR}/runtime-only-check)
file(REMOVE_RECURSE ${work})

# One SIMD target compiles in a fraction of the time, and the other tests cover the rest.
run(${CMAKE_COMMAND} -S ${SOURCE_DIR} -B ${work}/build -G ${GENERATOR} -DSINEW_RUNTIME_ONLY=ON
    -DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC ${highway_alone})
run(${CMAKE_COMMAND} --build ${work}/build)
run(${CMAKE_COMMAND} --install ${work}/build --prefix ${work}/prefix)
check_game_against(${work}/prefix ${work}/game)
