#pragma once

#include <span>
#include <vector>

#include "sinew/model/mesh.hpp"

namespace sinew {

/// MikkTSpace tangents, one for each corner, after Mikkelsen's "Simulation of Wrinkled Surfaces
/// Revisited" (2008). The mesh must have normals, and `uvs` one for each corner. The tangent points
/// along increasing U and the bitangent along increasing V. A corner that the UVs give no
/// direction gets any that is perpendicular to its normal.
std::vector<Vec4f> mikktspace_tangents(const Mesh& mesh, std::span<const Vec2f> uvs);

}  // namespace sinew
