#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/uri.hpp"
#include "sinew/model/basics.hpp"

/// What lies around the JSON: the GLB container and URIs.
namespace sinew::gltf {

struct Container {
    std::string_view json;
    std::optional<ByteView> binary;  ///< A GLB's own buffer.
};

/// The parts of a `.glb`, or the whole of a `.gltf`.
Container open_container(ByteView bytes);

Bytes pack_glb(std::string_view json, ByteView binary);

}  // namespace sinew::gltf
