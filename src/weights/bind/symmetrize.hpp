#pragma once

#include "weights/tools/joined_mesh.hpp"
#include "weights/tools/surface_graph.hpp"

namespace sinew {

/// Voxels and triangles are seldom quite symmetric. Where a shell and its joints have exact mirror
/// images, this gives each cluster the mean of its own weights and those opposite.
void symmetrize(const Character& character, const JoinedMesh& joined, const SurfaceGraph& graph,
                const std::vector<bool>& may_take_weight, std::vector<Row>& rows);

}  // namespace sinew
