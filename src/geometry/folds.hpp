#pragma once

#include <span>

#include "sinew/geometry/triangles.hpp"

namespace sinew {

/// Replaces with its `triangles` each face in which two of them point apart. Such a polygon has no
/// one surface, and another program would cut it another way and show another shape.
/// Only the faces, the normals and the first UV set of `mesh` are kept.
void split_folded_faces(Mesh& mesh, std::span<const Triangle> triangles);

}  // namespace sinew
