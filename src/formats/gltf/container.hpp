#pragma once

#include <optional>
#include <string>
#include <string_view>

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

std::string percent_encode(std::string_view file_name);

/// A `%` that two hexadecimal digits do not follow stands for itself.
std::string percent_decode(std::string_view uri);

}  // namespace sinew::gltf
