#pragma once

#include "sinew/model/mesh.hpp"

namespace sinew {

/// A skinned mesh's faces, in *clusters* that have the same material and the same joints.
struct FaceClusters {
    /// For each cluster, ascending. The joint after the skin's last stands for the mesh's node.
    Rows<Index> joints;
    std::vector<Index> materials;  ///< For each cluster.
    std::vector<Index> of_face;
    Rows<Index> of_joint;  ///< The clusters that have each joint.
    Rows<Index> borders;   ///< For each point that several clusters use, those clusters.
};

FaceClusters cluster_faces(const Mesh& mesh, const Skin& skin);

/// For each piece, its faces, ascending. No piece needs more than `most_joints`, which no cluster
/// may. It seeks few draws, then few pieces, then few points that are in several.
Rows<Index> partition_by_palette(const FaceClusters& clusters, std::size_t most_joints);

}  // namespace sinew
