#include "weights/tools/joined_mesh.hpp"

#include <algorithm>

#include "edit/space.hpp"
#include "geometry/normals.hpp"
#include "geometry/point_cloud.hpp"
#include "model/math.hpp"
#include "model/weight_rows.hpp"
#include "sinew/geometry/triangles.hpp"
#include "sinew/model/error.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/new_binds.hpp"
#include "skeleton/unique_names.hpp"

namespace sinew {
namespace {

Row by_node(const Skin& skin, std::span<const Influence> row) {
    Row renamed;
    for (const auto& [joint, weight] : row) renamed.push_back({skin.joints[joint].node, weight});
    return unit_row(renamed);
}

/// Points that a seam splits share one normal, unless they face apart as touching surfaces do.
std::vector<Vec3> shared_normals(const Mesh& surface) {
    const std::vector<Vec3> own = point_normals(surface.points, surface.faces);
    std::vector<Vec3> shared = own;
    if (own.empty()) return shared;
    const PointCloud cloud(surface.points);
    for (const std::vector<Index>& points : cloud.sites()) {
        const auto others = std::span(points).first(std::min<std::size_t>(points.size(), 16));
        for (const Index point : points) {
            Vec3 sum(0);
            for (const Index other : others)
                sum += glm::dot(own[point], own[other]) > -0.5 ? own[other] : Vec3(0);
            shared[point] = unit_or(sum, own[point]);
        }
    }
    return shared;
}

/// With only some joints chosen, those take their new weights and the others make room.
bool merge_choice(const Skin& skin, const Scope& scope, Row& row, const Row& offered) {
    if (!scope.reaches(skin, row) && !scope.reaches(skin, offered)) return false;
    const auto is_chosen = [&](const Influence& one) {
        return scope.is_chosen(skin.joints[one.joint].node);
    };
    Row chosen = offered;
    std::erase_if(chosen, std::not_fn(is_chosen));
    std::erase_if(row, is_chosen);
    row = unit_row(row);
    if (row.empty()) {
        row = offered;
    } else {
        add_row(chosen, row, std::max(0.0, 1 - total_weight(chosen)));
        row = chosen;
    }
    return true;
}

}  // namespace

std::vector<NearestSurface::Corners> JoinedMesh::triangles() const {
    std::vector<NearestSurface::Corners> all;
    const std::span<const Index> point_of = surface.faces.items();
    for (const auto& [corners, face] : triangulate(surface))
        all.push_back({point_of[corners[0]], point_of[corners[1]], point_of[corners[2]]});
    return all;
}

std::vector<JoinedMesh::Facing> JoinedMesh::facings() const {
    const std::vector<Vec3>& points = surface.points;
    std::vector<Facing> all;
    for (const Vec3& point : points) all.push_back({point});
    std::vector<double> largest(points.size());
    for (const auto& [a, b, c] : triangles()) {
        const Vec3 area = glm::cross(points[b] - points[a], points[c] - points[a]);
        const double size = glm::length(area);
        for (const Index point : {a, b, c}) {
            if (size <= largest[point]) continue;
            largest[point] = size;
            all[point] = {(points[a] + points[b] + points[c]) / 3.0, area / size};
        }
    }
    return all;
}

std::size_t JoinedMesh::part_of(Index point) const {
    return std::ranges::upper_bound(first_points, point) - first_points.begin() - 1;
}

Row JoinedMesh::row_at(const NearestSurface::Place& place) const {
    Row mix;
    // The small extra speaks where the place is a corner that has no weights.
    for (int at = 0; at < 3; ++at) add_row(mix, rows[place.points[at]], place.shares[at] + 1e-9);
    return without_tiny_weights(std::move(mix));
}

JoinedMesh join_meshes(const Character& character, std::vector<Index> meshes, PoseKind pose_kind) {
    const BindPose bound = find_bind_pose(character);
    const Pose pose = stored_pose(character);
    const std::vector<Index> nodes = mesh_nodes(character);
    JoinedMesh joined{
        .meshes = std::move(meshes),
        .first_points = {0},
        .world = pose_kind == PoseKind::bound ? bound.world : world_matrices(character, pose)};
    for (const Index index : joined.meshes) {
        const Mesh& mesh = character.meshes[index];
        Mesh part{.points = mesh.points, .faces = mesh.faces};
        if (pose_kind == PoseKind::bound || nodes[index] == no_index) {
            transform_mesh(part, bound.placements[index]);
        } else {
            Surface posed =
                pose_surface(character, {nodes[index], index}, pose, joined.world, Normals::skip);
            part.points = std::move(posed.points);
            if (posed.mirrored) reverse_faces(part);
        }
        for (Index& point : part.faces.items()) point += joined.first_points.back();
        for (std::size_t face = 0; face < part.faces.size(); ++face)
            joined.surface.faces.push_back(part.faces[face]);
        for (std::size_t point = 0; point < part.points.size(); ++point) {
            joined.surface.points.push_back(part.points[point]);
            joined.rows.push_back(mesh.skin ? by_node(*mesh.skin, mesh.skin->weights[point])
                                            : Row());
        }
        joined.first_points.push_back(static_cast<Index>(joined.rows.size()));
    }
    joined.normals = shared_normals(joined.surface);
    return joined;
}

std::vector<Index> skinned_surfaces(const Character& character) {
    std::vector<Index> meshes;
    for (Index mesh = 0; mesh < character.meshes.size(); ++mesh) {
        if (character.meshes[mesh].skin && !character.meshes[mesh].faces.empty())
            meshes.push_back(mesh);
    }
    if (!meshes.empty()) return meshes;
    throw Error(ErrorCode::mismatch, "there is no skinned surface to go by",
                "Name a character with a skin, and any file of weights after it.");
}

std::vector<Index> carrying_joints(const Character& character) {
    std::vector<Index> joint_above(character.nodes.size(), no_index);
    const std::vector<bool> is_joint = joint_nodes(character);
    for (Index node = 0; node < joint_above.size(); ++node) {
        const Index parent = character.nodes[node].parent;
        if (is_joint[node]) joint_above[node] = node;
        if (joint_above[node] == no_index && parent != no_index)
            joint_above[node] = joint_above[parent];
    }
    std::vector<Index> joints = mesh_nodes(character);
    for (std::size_t mesh = 0; mesh < joints.size(); ++mesh) {
        const bool is_rigid = joints[mesh] != no_index && !character.meshes[mesh].skin;
        joints[mesh] = is_rigid ? joint_above[joints[mesh]] : no_index;
    }
    return joints;
}

std::vector<Index> target_meshes(const Character& target, const WeightScope& wanted) {
    const Scope scope(target, {wanted.meshes});
    const std::vector<Index> carriers = carrying_joints(target);
    std::vector<Index> meshes;
    for (Index mesh = 0; mesh < target.meshes.size(); ++mesh) {
        if (scope.has_mesh(mesh) && !target.meshes[mesh].faces.empty()) meshes.push_back(mesh);
    }
    const auto rides = [&](Index mesh) { return carriers[mesh] != no_index; };
    if (wanted.meshes.empty() && !std::ranges::all_of(meshes, rides)) std::erase_if(meshes, rides);
    if (!meshes.empty()) return meshes;
    throw Error(ErrorCode::mismatch, "there is no surface to give weights to",
                "Name a file with a mesh first.");
}

std::vector<Index> require_joints(Character& character, Index mesh, const std::vector<bool>& nodes,
                                  Report& report) {
    std::optional<Skin>& skin = character.meshes[mesh].skin;
    std::vector<Index> joint_of(character.nodes.size(), no_index);
    auto count = static_cast<Index>(skin ? skin->joints.size() : 0);
    for (Index joint = count; skin && joint-- > 0;) joint_of[skin->joints[joint].node] = joint;
    std::vector<Index> lacking;
    for (Index node = 0; node < nodes.size(); ++node) {
        if (!nodes[node] || joint_of[node] != no_index) continue;
        lacking.push_back(node);
        joint_of[node] = count++;
    }
    if (lacking.empty()) return joint_of;

    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    const Index node = mesh_nodes(character)[mesh];
    const std::vector<Joint> added = bind_new_joints(
        character, mesh, lacking, world, node == no_index ? Mat4(1.0) : world[node], report);
    if (!skin) {
        const std::vector<Index> ends(character.meshes[mesh].points.size());
        skin = Skin{.weights = Rows<Influence>::adopt(ends, {})};
    }
    skin->joints.insert(skin->joints.end(), added.begin(), added.end());
    return joint_of;
}

void assign_rows(Character& character, const JoinedMesh& joined, std::span<const Row> rows,
                 const Scope& scope, Report& report) {
    for (std::size_t at = 0; at < joined.meshes.size(); ++at) {
        const Index mesh = joined.meshes[at];
        if (!scope.has_mesh(mesh)) continue;
        const auto own =
            rows.subspan(joined.first_points[at], character.meshes[mesh].points.size());
        std::vector<bool> is_needed(character.nodes.size());
        for (const Row& row : own) {
            for (const Influence& influence : row)
                is_needed[influence.joint] = !scope.is_locked(influence.joint);
        }
        const std::vector<Index> joint_of = require_joints(character, mesh, is_needed, report);
        std::optional<Skin>& skin = character.meshes[mesh].skin;
        if (!skin) continue;
        edit_rows(*skin, scope, report, [&](Index point, Row& row) {
            Row offered;
            for (const auto& [node, weight] : own[point]) {
                if (joint_of[node] != no_index) offered.push_back({joint_of[node], weight});
            }
            if (offered.empty()) return scope.reaches(*skin, row);
            if (scope.has_choice()) return merge_choice(*skin, scope, row, unit_row(offered));
            row = std::move(offered);
            return true;
        });
    }
}

}  // namespace sinew
