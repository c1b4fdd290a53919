#include "pack/shells.hpp"

#include <algorithm>

#include "model/math.hpp"
#include "model/weight_rows.hpp"
#include "pose/surface.hpp"
#include "sinew/pose/pose.hpp"
#include "weights/tools/export_weights.hpp"

namespace sinew::pack {
namespace {

constexpr double usual_probe = 0.1;
constexpr double dual_quaternion_gain = 2;

/// For each mesh, for each morph, the largest weight that it is given.
std::vector<std::vector<double>> largest_morph_weights(const Character& character) {
    std::vector<std::vector<double>> largest = stored_pose(character).morph_weights;
    for (const Clip& clip : character.clips) {
        for (const MorphTrack& track : clip.morph_tracks) {
            double& most = largest[track.mesh][track.morph];
            for (const double weight : track.weight.values)
                most = std::max(std::abs(most), std::abs(weight));
        }
    }
    return largest;
}

/// The least gap between the weights at which a morph's shapes, and the plain mesh, show in full.
double narrowest_gap(const Morph& morph) {
    double gap = std::numeric_limits<double>::infinity();
    double earlier = 0;
    for (const MorphShape& shape : morph.shapes) {
        gap = std::min({gap, std::abs(shape.full_weight), std::abs(shape.full_weight - earlier)});
        earlier = shape.full_weight;
    }
    return gap;
}

/// For each point, how far along each axis all the morphs together can move it.
std::vector<Vec3> morph_play(const Mesh& mesh, std::span<const double> largest_weights) {
    std::vector<Vec3> play(mesh.points.size(), Vec3(0));
    for (std::size_t morph = 0; morph < mesh.morphs.size(); ++morph) {
        const double most = std::abs(largest_weights[morph]) / narrowest_gap(mesh.morphs[morph]);
        for (const MorphShape& shape : mesh.morphs[morph].shapes) {
            for (std::size_t at = 0; at < shape.points.size(); ++at)
                play[shape.points[at]] += glm::abs(shape.offsets[at]) * most;
        }
    }
    return play;
}

double morph_reach(const Morph& morph) {
    double longest = 0;
    for (const MorphShape& shape : morph.shapes) {
        for (const Vec3& offset : shape.offsets) longest = std::max(longest, glm::length(offset));
    }
    return longest * (morph.shapes.size() > 1 ? 2 : 1) / narrowest_gap(morph);
}

double largest_scale(const Mat4& matrix) {
    return std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
}

/// Adds a mesh's weighted points to their joints' shells, and returns the extent of the others.
BoundingBox wrap_mesh(const Mesh& mesh, std::span<const Vec3> play, std::vector<Shell>& shells) {
    const Rows<Influence> weights = bind_unweighted_points(mesh);
    BoundingBox unweighted;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        const BoundingBox own{mesh.points[point] - play[point], mesh.points[point] + play[point]};
        const std::span<const Influence> influences = weights[point];
        if (!mesh.skin || influences[0].joint == mesh.skin->joints.size()) {
            unweighted.add(own);
            continue;
        }
        const double total = total_weight(influences);
        double gain = 0;
        for (const Influence& influence : influences) gain += std::abs(influence.weight) / total;
        if (mesh.skin->method != SkinningMethod::linear && influences.size() > 1)
            gain *= dual_quaternion_gain;
        for (const Influence& influence : influences) {
            const Joint& joint = mesh.skin->joints[influence.joint];
            Shell& shell = shells[joint.node];
            shell.points.add(own.transformed(joint.inverse_bind));
            shell.gain = std::max(shell.gain, gain);
        }
    }
    return unweighted;
}

}  // namespace

double surface_size(const Character& character) {
    return box_around(stored_points(character)).diagonal();
}

Shells make_shells(const Character& character, double metres_per_unit, bool has_full_sockets) {
    const double joint_radius = usual_probe / metres_per_unit;
    const double size = surface_size(character);
    Shells shells{std::vector<Shell>(character.nodes.size()), size > 0,
                  size > 0 ? std::min(joint_radius, size / 20) : joint_radius,
                  has_full_sockets || !(size > 0) ? joint_radius : 0};
    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    const std::vector<std::vector<double>> largest_weights = largest_morph_weights(character);

    std::vector<BoundingBox> unweighted;
    std::vector<double> mesh_scales(character.meshes.size(), 0.0);
    for (std::size_t index = 0; index < character.meshes.size(); ++index) {
        const Mesh& mesh = character.meshes[index];
        unweighted.push_back(
            wrap_mesh(mesh, morph_play(mesh, largest_weights[index]), shells.of_node));
        if (!mesh.skin) continue;
        for (const Mat4& matrix : skinning_matrices(*mesh.skin, world))
            mesh_scales[index] = std::max(mesh_scales[index], largest_scale(matrix));
    }
    for (const auto& [node, mesh, visible] : character.instances) {
        if (unweighted[mesh].empty()) continue;
        shells.of_node[node].points.add(unweighted[mesh]);
        mesh_scales[mesh] = std::max(mesh_scales[mesh], largest_scale(world[node]));
    }
    for (std::size_t index = 0; index < character.meshes.size(); ++index) {
        std::vector<double>& reach = shells.morph_reach.emplace_back();
        for (const Morph& morph : character.meshes[index].morphs)
            reach.push_back(
                std::max(morph_reach(morph) * mesh_scales[index], shells.joint_radius / 10));
    }
    return shells;
}

}  // namespace sinew::pack
