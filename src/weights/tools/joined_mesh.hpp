#pragma once

#include "geometry/nearest_surface.hpp"
#include "weights/tools/rows.hpp"
#include "weights/tools/scope.hpp"

namespace sinew {

enum class PoseKind { bound, stored };

/// Some meshes of a character as one surface in the world, for tools that work across them.
struct JoinedMesh {
    Mesh surface;           ///< Points and faces alone.
    std::vector<Row> rows;  ///< For each point, as `unit_row` gives it, by node and not by joint.
    std::vector<Vec3> normals;  ///< For each point. Those in one place share theirs.
    std::vector<Index> meshes;
    std::vector<Index> first_points;  ///< For each of `meshes`, and then the end.
    std::vector<Mat4> world;          ///< For each node of the character.

    struct Facing {
        Vec3 centre{0.0};
        Vec3 normal{0.0};
    };

    [[nodiscard]] std::vector<NearestSurface::Corners> triangles() const;
    /// For each point, the largest of its triangles, which tells it from a surface that it touches.
    [[nodiscard]] std::vector<Facing> facings() const;
    /// Which of `meshes` a point is of.
    [[nodiscard]] std::size_t part_of(Index point) const;
    [[nodiscard]] Index mesh_of(Index point) const { return meshes[part_of(point)]; }

    /// The mix of the rows round a place, of those that have weights.
    [[nodiscard]] Row row_at(const NearestSurface::Place& place) const;
};

JoinedMesh join_meshes(const Character& character, std::vector<Index> meshes, PoseKind pose_kind);

/// The meshes that have a skin and faces. Throws `Error` if there are none.
std::vector<Index> skinned_surfaces(const Character& character);

/// For each mesh with no skin that rides on the skeleton, as a helmet does, its joint. For any
/// other, `no_index`.
std::vector<Index> carrying_joints(const Character& character);

/// The meshes that are to be given new weights. What already rides on a joint is left to, unless it
/// is named. Throws `Error` if there are none.
std::vector<Index> target_meshes(const Character& target, const WeightScope& wanted);

/// Gives the mesh's meshes new weights, by node, within the rules of `scope`. A point with an
/// empty row keeps its own. Skins gain the joints that they lack, and a mesh with none gains one.
void assign_rows(Character& character, const JoinedMesh& joined, std::span<const Row> rows,
                 const Scope& scope, Report& report);

/// Adds to the skin of `mesh` those of `nodes` that it lacks, and returns its joint for each node.
std::vector<Index> require_joints(Character& character, Index mesh, const std::vector<bool>& nodes,
                                  Report& report);

}  // namespace sinew
