#include "check/diff_subject.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "edit/bind_space.hpp"
#include "model/math.hpp"
#include "model/weight_rows.hpp"
#include "pose/morphs.hpp"
#include "pose/skinner.hpp"

namespace sinew {
namespace {

Mat4 bind_space_of(const Mesh& mesh, const Mat4& node_world, std::span<const Mat4> world) {
    if (!mesh.skin) return node_world;
    std::vector<double> loads(mesh.skin->joints.size(), 0.0);
    for (const auto& [joint, weight] : mesh.skin->weights.items()) loads[joint] += std::abs(weight);
    return choose_bind_space(skinning_matrices(*mesh.skin, world), loads, node_world);
}

}  // namespace

Subject::Subject(const Character& character) : character_(character) {
    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    for (Index instance = 0; instance < character.instances.size(); ++instance) {
        const Mesh& mesh = character.meshes[character.instances[instance].mesh];
        std::vector<bool> is_used(mesh.points.size(), false);
        for (const Index point : mesh.faces.items()) is_used[point] = true;
        for (Index point = 0; point < is_used.size(); ++point) {
            if (is_used[point]) spots_.push_back({instance, point});
        }
        bind_spaces_.push_back(
            bind_space_of(mesh, world[character.instances[instance].node], world));
    }
    all_.resize(spots_.size());
    std::iota(all_.begin(), all_.end(), 0);
}

const Mesh& Subject::mesh_of(Index spot) const {
    return character_.meshes[character_.instances[spots_[spot].instance].mesh];
}

std::vector<Vec3> Subject::positions(const Stance& stance, std::span<const Index> chosen) const {
    std::vector<Vec3> positions;
    positions.reserve(chosen.size());
    for (auto next = chosen.begin(); next != chosen.end();) {
        const Index index = spots_[*next].instance;
        const Instance& instance = character_.instances[index];
        const Mesh& mesh = character_.meshes[instance.mesh];
        const std::vector<double>& weights = stance.pose.morph_weights[instance.mesh];
        const bool is_morphed =
            std::ranges::any_of(weights, [](double weight) { return weight != 0; });
        const std::vector<Vec3> morphed =
            is_morphed ? morphed_points(mesh, weights) : std::vector<Vec3>();
        const std::vector<Vec3>& points = is_morphed ? morphed : mesh.points;

        const Mat4& node_world = stance.world[instance.node];
        std::optional<Skinner> skinner;
        if (mesh.skin) skinner.emplace(*mesh.skin, stance.world, node_world, Normals::skip);
        for (; next != chosen.end() && spots_[*next].instance == index; ++next) {
            const Index point = spots_[*next].point;
            positions.push_back(
                transform_point(skinner ? skinner->matrix_of(point) : node_world, points[point]));
        }
    }
    return positions;
}

std::vector<Vec3> Subject::bind_positions() const {
    std::vector<Vec3> positions;
    positions.reserve(spots_.size());
    for (const Index spot : all_) {
        positions.push_back(transform_point(bind_spaces_[spots_[spot].instance],
                                            mesh_of(spot).points[spots_[spot].point]));
    }
    return positions;
}

void Subject::shares(Index spot, std::vector<Share>& out) const {
    out.clear();
    const std::optional<Skin>& skin = mesh_of(spot).skin;
    const std::span<const Influence> influences =
        skin ? skin->weights[spots_[spot].point] : std::span<const Influence>();
    const double total = total_weight(influences);
    if (total <= negligible_weight) {
        out.emplace_back(character_.instances[spots_[spot].instance].node, 1);
        return;
    }
    for (const auto& [joint, weight] : influences)
        out.emplace_back(skin->joints[joint].node, weight / total);
}

Index Subject::main_node(Index spot) const {
    std::vector<Share> own;
    shares(spot, own);
    return std::ranges::max(own, {}, &Share::second).first;
}

Vec3 Subject::in_node_space(Index spot, Index node) const {
    const Mesh& mesh = mesh_of(spot);
    const Vec3& point = mesh.points[spots_[spot].point];
    if (!mesh.skin) return point;
    const auto joint = std::ranges::find(mesh.skin->joints, node, &Joint::node);
    return joint == mesh.skin->joints.end() ? point : transform_point(joint->inverse_bind, point);
}

}  // namespace sinew
