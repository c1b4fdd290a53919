# A build with every option off converts and verifies, names the option that a file needs, and
# installs a package that asks for none of the optional libraries.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
set(work ${BUILD_DIR}/minimal-check)
set(hero ${SOURCE_DIR}/samples/hero.fbx)
file(REMOVE_RECURSE ${work})
run(${CMAKE_COMMAND} --install ${BUILD_DIR} --prefix ${work}/prefix)

function(expect status pattern)
  execute_process(COMMAND ${work}/prefix/bin/sinew ${ARGN} WORKING_DIRECTORY ${work}
                  RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
  list(JOIN ARGN " " arguments)
  if(NOT result STREQUAL status OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "`sinew ${arguments}` ended with ${result}, and printed:\n${output}")
  endif()
  message(STATUS "sinew ${arguments}\n${output}")
endfunction()

expect(0 "verified" convert ${hero} --strict -o in/hero.glb)
expect(0 "hero" batch in -o out --to obj --threads 2)
expect(0 ".*" render ${hero} --size 32 -o hero.png)
file(READ ${work}/hero.png signature LIMIT 4 HEX)
if(NOT signature STREQUAL "89504e47")
  message(FATAL_ERROR "hero.png is no PNG")
endif()
expect(2 "SINEW_VIEWER" view)

file(WRITE ${work}/scene.blend "BLENDER-v304")
expect(3 "SINEW_BLENDER" info scene.blend)

expect(3 "SINEW_TIFF" convert ${hero} --map-format tiff --map-size 16 -o hero.weightMap)
execute_process(COMMAND printf "II*\\0\\10\\0\\0\\0" OUTPUT_FILE ${work}/skin.tif)
file(WRITE ${work}/skin.mtl "newmtl skin\nmap_Kd skin.tif\n")
file(WRITE ${work}/skin.obj
  "mtllib skin.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
expect(0 "SINEW_TIFF" convert skin.obj -o skin.glb)
expect(3 "SINEW_WEBP" convert ${hero} --texture-format webp -o webp.glb)

file(WRITE ${work}/draco.gltf [[{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
  "extensionsRequired": ["KHR_draco_mesh_compression"], "nodes": [{"mesh": 0}],
  "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0},
    "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0}}}]}]}]])
expect(3 "SINEW_DRACO" info draco.gltf)

file(WRITE ${work}/user/CMakeLists.txt [[
cmake_minimum_required(VERSION 3.25)
project(user C CXX)
find_package(sinew REQUIRED)
add_executable(user main.cpp)
target_link_libraries(user PRIVATE sinew::sinew)
]])
file(WRITE ${work}/user/main.cpp [[
#include <sinew/formats/files.hpp>
int main() { sinew::guard_files_against_interrupts(); }
]])
run(${CMAKE_COMMAND} -S ${work}/user -B ${work}/user/build -G Ninja --no-warn-unused-cli
    -DCMAKE_PREFIX_PATH=${work}/prefix -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON
    -DCMAKE_DISABLE_FIND_PACKAGE_draco=ON -DCMAKE_DISABLE_FIND_PACKAGE_TIFF=ON
    -DCMAKE_DISABLE_FIND_PACKAGE_Freetype=ON)
run(${CMAKE_COMMAND} --build ${work}/user/build)
message(STATUS "The minimal build passed")
