#pragma once

#include "sinew/model/mesh.hpp"

namespace sinew {

/// `mesh` is `rest` in a pose. Each face that the pose has folded, so that its triangles point
/// apart, is replaced by them: another program would cut it another way and show another shape.
/// Only the points, faces, normals and first UV set are kept.
void split_folded_faces(Mesh& mesh, const Mesh& rest);

}  // namespace sinew
