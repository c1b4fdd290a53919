#pragma once

#include <map>
#include <string>

#include "formats/gltf/accessors.hpp"

namespace sinew::gltf {

/// Expands a buffer view. `extension` is its `EXT_` or `KHR_meshopt_compression`.
Bytes decode_meshopt(const Json& extension, ByteView packed, Budget& budget);

struct DracoMesh {
    std::size_t vertex_count = 0;
    Elements indices;  ///< Three for each triangle.
    std::map<std::string, Elements> attributes;
};

/// Expands a primitive. `extension` is its `KHR_draco_mesh_compression`.
DracoMesh decode_draco(Document& document, const Json& primitive, const Json& extension);

}  // namespace sinew::gltf
