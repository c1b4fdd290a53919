#include "edit/posed_normals.hpp"

#include "geometry/normals.hpp"
#include "model/math.hpp"
#include "pose/skinner.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew {
namespace {

/// How much better the mean cosine between normals and their faces must get.
constexpr double least_gain = 0.005;

bool unpose(Mesh& mesh, const Mat4& node_world, std::span<const Mat4> world) {
    const Skinner skinner(*mesh.skin, world, node_world);
    const Mat3 to_node = glm::inverse(Mat3(node_world));
    std::vector<Mat3> posing;
    posing.reserve(mesh.points.size());
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        posing.push_back(to_node * Mat3(skinner.matrix_of(point)));
    }

    const std::span<const Index> point_of = mesh.faces.items();
    const std::vector<Vec3f> flat = flat_normals(mesh);
    std::vector<Vec3f> normals(mesh.corner_count());
    double gain = 0;
    for (std::size_t corner = 0; corner < normals.size(); ++corner) {
        const Vec3 stored = unit_or(Vec3(mesh.normals[corner]), Vec3(0));
        normals[corner] = unit_or(glm::transpose(posing[point_of[corner]]) * stored, stored);
        gain += glm::dot(normals[corner] - Vec3f(stored), flat[corner]);
    }
    if (gain <= least_gain * static_cast<double>(normals.size())) return false;

    mesh.normals = std::move(normals);
    for (std::size_t corner = 0; corner < mesh.tangents.size(); ++corner) {
        Vec4f& tangent = mesh.tangents[corner];
        const Vec3 unposed = glm::inverse(posing[point_of[corner]]) * Vec3(tangent);
        tangent = {Vec3f(unit_or(unposed, Vec3(tangent))), tangent.w};
    }
    return true;
}

}  // namespace

std::size_t unpose_normals(Character& character) {
    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    std::vector<bool> is_tried(character.meshes.size(), false);
    std::size_t changed = 0;
    for (const Instance& instance : character.instances) {
        Mesh& mesh = character.meshes[instance.mesh];
        if (is_tried[instance.mesh] || !mesh.skin || mesh.normals.empty()) continue;
        is_tried[instance.mesh] = true;
        const Mat4& node_world = world[instance.node];
        if (!is_singular(node_world) && unpose(mesh, node_world, world)) ++changed;
    }
    return changed;
}

}  // namespace sinew
