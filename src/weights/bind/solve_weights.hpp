#pragma once

#include "sinew/model/report.hpp"
#include "weights/tools/joined_mesh.hpp"

namespace sinew {

/// For each point, weights by node that total one. The surface has no weights, and some extent.
///
/// The meshes become one volume of voxels, and `bones` fits the skeleton to it. Each point takes
/// its `nearest_joints` by paths inside the volume, and heat diffusion smooths the result.
std::vector<Row> solve_weights(const Character& character, const JoinedMesh& joined,
                               const std::vector<bool>& may_take_weight, unsigned max_influences,
                               Report& report);

}  // namespace sinew
