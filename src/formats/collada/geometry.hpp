#pragma once

#include "formats/collada/document.hpp"

namespace sinew::collada {

struct Geometry {
    Mesh mesh;  ///< Its `face_materials` index `symbols`.
    /// The primitives' names for their materials, which each instance binds.
    std::vector<std::string_view> symbols;
    std::vector<unsigned> uv_numbers;  ///< The file's `set` for each UV set.
};

/// The points of a `<geometry>`. There are none unless it is a mesh.
std::vector<Vec3> read_points(Document& document, Element geometry);

Geometry read_geometry(Document& document, Element geometry);

}  // namespace sinew::collada
