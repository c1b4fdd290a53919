#pragma once

#include "weights/tools/joined_mesh.hpp"

/// Whether a mesh lies on its skeleton.
namespace sinew {

/// The median distance from its points to the bones of the joints that `may_take_weight`.
double gap_to_skeleton(const JoinedMesh& joined, const std::vector<Node>& nodes,
                       const std::vector<bool>& may_take_weight);

/// Throws `Error` if it lies away from them, with the unit or the axis that would mend that.
void require_mesh_on_skeleton(const JoinedMesh& joined, const std::vector<Node>& nodes,
                              const std::vector<bool>& may_take_weight);

}  // namespace sinew
