#pragma once

#include "edit/moving_mesh.hpp"
#include "sinew/model/report.hpp"

/// Simpler meshes that move as the full ones do. Each keeps all of its morphs, every separate piece
/// and every hole, and of its joints those that still have weight. meshoptimizer's simplifier sees
/// one pose, and can neither move a point nor share a count of triangles among meshes.
namespace sinew {

struct SimplifiedMesh {
    Mesh mesh;
    std::vector<Index> source_points;  ///< For each point, the one whose weights it has.
    /// From `simplify_within`: each site that was joined to another, in order.
    std::vector<std::pair<Index, Index>> collapses;
};

/// Takes triangles from whichever mesh misses them least, until all have `triangles` together or
/// no more can go. `report` can cancel it.
std::vector<SimplifiedMesh> simplify_to_count(std::span<const MovingMesh> meshes,
                                              std::size_t triangles, const Report& report);

/// Removes all that it can while the surface near each point stays within that point's limit. It
/// looks one way, and only in the mesh's few poses, so the result has still to be measured.
/// It first repeats those of the `earlier` collapses that are still allowed, so that tighter limits
/// in one place leave the rest as it was.
SimplifiedMesh simplify_within(const MovingMesh& mesh, std::span<const double> limits,
                               std::span<const std::pair<Index, Index>> earlier,
                               const Report& report);

}  // namespace sinew
