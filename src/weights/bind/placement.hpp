#pragma once

#include "weights/tools/joined_mesh.hpp"

/// Whether a mesh lies on its skeleton.
namespace sinew {

/// The median distance from its points to the bones of the joints that `may_take_weight`.
double gap_to_skeleton(const JoinedMesh& joined, const std::vector<Node>& nodes,
                       const std::vector<bool>& may_take_weight);

/// For each of the joined meshes, whether it is further from those bones than the character is
/// large. The nearest mesh never is.
std::vector<bool> find_far_meshes(const JoinedMesh& joined, const std::vector<Node>& nodes,
                                  const std::vector<bool>& may_take_weight);

/// Throws `Error` if it lies away from them, with the unit or the axis that would mend that.
void require_mesh_on_skeleton(const JoinedMesh& joined, const std::vector<Node>& nodes,
                              const std::vector<bool>& may_take_weight);

}  // namespace sinew
