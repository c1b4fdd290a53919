add_library(sinew STATIC)
add_library(sinew::sinew ALIAS sinew)
target_compile_features(sinew PUBLIC cxx_std_20)
target_include_directories(sinew PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sinew PUBLIC glm::glm sinew::runtime)

# Each layer may use those above it. Public headers keep the folders in which they were released,
# so some layers implement a header of another name.
sinew_layer(base ALSO sinew/model)
sinew_layer(model)
sinew_layer(io LIBRARIES FastFloat::fast_float PkgConfig::libdeflate PkgConfig::utf8proc
                         $<$<NOT:$<PLATFORM_ID:Windows>>:Iconv::Iconv> nlohmann_json::nlohmann_json
                         pugixml::pugixml)
sinew_layer(image LIBRARIES PNG::PNG JPEG::JPEG GIF::GIF)
# A header alone, so the installed package does not need it.
find_path(SINEW_STB_DIR NAMES stb_image_resize2.h stb_image_resize.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(sinew_image SYSTEM PRIVATE ${SINEW_STB_DIR})
sinew_layer(pose)
sinew_layer(geometry LIBRARIES meshoptimizer::meshoptimizer nanoflann::nanoflann)
sinew_layer(skeleton)
sinew_layer(animation ALSO sinew/pipeline)
sinew_layer(edit)
sinew_layer(avatar LIBRARIES nlohmann_json::nlohmann_json)
sinew_layer(weights/tools LIBRARIES Eigen3::Eigen)
sinew_layer(weights/transfer LIBRARIES Eigen3::Eigen)
sinew_layer(weights/bind LIBRARIES Eigen3::Eigen)
sinew_layer(weights/maps)
sinew_layer(weights/matching)
sinew_layer(check/diff)
sinew_layer(check/rules)
sinew_layer(check/engine)

add_subdirectory(runtime)
list(APPEND sinew_layers runtime)
sinew_layer(pack LIBRARIES meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)

# A format never uses another, and only the table in `formats` knows them all.
set(below_formats ${sinew_layers})
macro(sinew_format name)
  sinew_layer(formats/${name} ONLY ${below_formats} formats LIBRARIES ${ARGN})
endmacro()
sinew_format(blend nlohmann_json::nlohmann_json)
include(${PROJECT_SOURCE_DIR}/cmake/Blender.cmake)
sinew_format(book meshoptimizer::meshoptimizer)
sinew_format(bvh)
sinew_format(collada pugixml::pugixml)
sinew_format(deformer_weights pugixml::pugixml)
sinew_format(fbx)
sinew_format(gltf nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer)
sinew_format(jskin)
set(maya_layers ${below_formats} formats)
foreach(folder maya/parse maya/binary maya/graph maya/evaluate maya/nodes maya/history maya/write
               maya/read maya)
  sinew_layer(formats/${folder} ONLY ${maya_layers})
  list(APPEND maya_layers formats/${folder})
endforeach()
sinew_format(mmd)
sinew_format(obj)
sinew_format(sinew)
sinew_format(usd nlohmann_json::nlohmann_json)
# VRM is glTF with extensions.
sinew_layer(formats/vrm ONLY ${below_formats} formats formats/gltf
            LIBRARIES nlohmann_json::nlohmann_json)
sinew_format(weight_maps)
sinew_format(weight_table)
sinew_layer(formats)
set(sinew_layers ${below_formats} formats)

sinew_layer(render ONLY base model runtime LIBRARIES hwy::hwy)
target_compile_definitions(sinew_render PRIVATE $<TARGET_PROPERTY:sinew_runtime,COMPILE_DEFINITIONS>)
sinew_layer(preview ALSO sinew/pipeline)
sinew_layer(report ALSO sinew/pipeline LIBRARIES nlohmann_json::nlohmann_json)
sinew_layer(pipeline LIBRARIES nlohmann_json::nlohmann_json)

sinew_optional(THREADS sinew_base LIBRARIES TBB::tbb)
sinew_optional(TIFF sinew_image LIBRARIES TIFF::TIFF
  ON image/tiff.cpp OFF image/without_tiff.cpp)
sinew_optional(WEBP sinew_image LIBRARIES PkgConfig::libwebp
  ON image/webp.cpp OFF image/without_webp.cpp)
sinew_optional(FONTS sinew_image LIBRARIES Freetype::Freetype
  ON image/system_fonts.cpp OFF image/without_fonts.cpp)
sinew_optional(DRACO sinew_formats_gltf LIBRARIES draco::draco
  ON formats/gltf/draco.cpp OFF formats/gltf/without_draco.cpp)
sinew_optional(BLENDER sinew_formats
  ON io/process.cpp formats/blend/find_blender.cpp formats/blend/run_blender.cpp
     formats/usd/run_openusd.cpp
  OFF formats/blend/without_blender.cpp formats/usd/without_openusd.cpp)
