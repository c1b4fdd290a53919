#pragma once

#include "weights/tools/joined_mesh.hpp"
#include "weights/tools/surface_graph.hpp"

namespace sinew {

/// A surface as weights are solved on it. A *patch* is one cluster or, on a dense mesh, those that
/// hang together within a small cell. That bounds the size of the system.
struct SurfacePatches {
    SurfacePatches(const JoinedMesh& joined, const SurfaceGraph& graph,
                   const CotangentLaplacian& fine, double cell_size);

    [[nodiscard]] std::size_t size() const { return centres.size(); }

    /// From a row for each patch to one for each cluster.
    [[nodiscard]] std::vector<Row> interpolate(const JoinedMesh& joined, const SurfaceGraph& graph,
                                               std::span<const Row> rows) const;

    std::vector<Index> of_cluster;
    std::vector<Vec3> centres;
    std::vector<Vec3> normals;
    CotangentLaplacian laplacian;
    double width = 0;  ///< Of those cells, or 0 if each patch is one cluster.
};

}  // namespace sinew
