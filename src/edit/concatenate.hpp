#pragma once

#include "sinew/model/mesh.hpp"

namespace sinew {

/// One mesh of the points, faces, corners, morphs and properties of `parts`, in their order, with
/// the name of the first and no skin. A part that lacks what another has gets flat normals, any
/// tangents, zero UVs or white. Morphs with one `MorphId`, whose shapes must agree in their full
/// weights, become one; `morphs` is given the new index of each morph of each part.
Mesh concatenate_meshes(std::span<const Mesh> parts, Rows<Index>& morphs);

}  // namespace sinew
