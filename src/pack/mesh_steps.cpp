#include <numbers>

#include "base/parallel.hpp"
#include "model/math.hpp"
#include "pack/compress.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/test_poses.hpp"

namespace sinew::pack {
namespace {

constexpr std::size_t most_measured_poses = 64;

double largest_stretch(const Mat4& matrix) {
    return std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
}

/// How far the surface moves for a unit of rounding.
struct Sensitivity {
    double to_position = 0;
    /// Weight passes between neighbours in a point's list, so this is the way through the places
    /// where its joints would put it.
    double to_weight = 0;
};

void measure_skin(const Mesh& mesh, const WorldPose& world, Sensitivity& most) {
    const std::vector<Mat4> matrices = skinning_matrices(*mesh.skin, world);
    std::vector<Influence> row;
    std::vector<bool> is_used(matrices.size());
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        row.assign(mesh.skin->weights[point].begin(), mesh.skin->weights[point].end());
        std::ranges::sort(row, std::greater(), &Influence::weight);
        double way = 0;
        for (std::size_t at = 0; at < row.size(); ++at) {
            is_used[row[at].joint] = true;
            if (at == 0) continue;
            way += glm::distance(transform_point(matrices[row[at].joint], mesh.points[point]),
                                 transform_point(matrices[row[at - 1].joint], mesh.points[point]));
        }
        most.to_weight = std::max(most.to_weight, way);
    }
    for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
        if (is_used[joint])
            most.to_position = std::max(most.to_position, largest_stretch(matrices[joint]));
    }
}

}  // namespace

std::vector<MeshSteps> choose_mesh_steps(const Character& character, double tolerance) {
    const FittingPoses fitting = make_fitting_poses(character);
    std::vector<WorldPose> poses{world_matrices(character, stored_pose(character))};
    const std::vector<WorldPose>& moving = fitting.for_judging();
    for (std::size_t at = 0; at < moving.size();
         at += stride_for(moving.size(), most_measured_poses))
        poses.push_back(moving[at]);

    std::vector<Sensitivity> sensitivities(character.meshes.size());
    for (const auto& [node, mesh, visible] : character.instances) {
        if (!has_unweighted_points(character.meshes[mesh])) continue;
        for (const WorldPose& world : poses)
            sensitivities[mesh].to_position =
                std::max(sensitivities[mesh].to_position, largest_stretch(world[node]));
    }
    std::vector<MeshSteps> steps(character.meshes.size());
    parallel_for(steps.size(), [&](std::size_t index) {
        const Mesh& mesh = character.meshes[index];
        Sensitivity& most = sensitivities[index];
        for (const WorldPose& world : mesh.skin ? poses : std::span<const WorldPose>())
            measure_skin(mesh, world, most);
        // Rounding moves a number by half a step. Two thirds are for positions and morphs.
        const double shape = 2 * (tolerance * 2 / 3) / std::numbers::sqrt3 /
                             (most.to_position > 0 ? most.to_position : 1);
        const double morph_share = mesh.morphs.empty() ? 0 : 0.5;
        const double weight_steps = most.to_weight / (2 * tolerance / 3);
        steps[index] = {
            .position = shape * (1 - morph_share),
            .morph_offset =
                shape * morph_share / std::max(1.0, static_cast<double>(mesh.morphs.size())),
            .weight =
                1 / (weight_steps < 0x1p20 ? std::max(std::ceil(weight_steps), 255.0) : 0x1p20)};
    });
    // Skinned meshes share their steps, so that a seam between two stays closed.
    MeshSteps finest{.position = HUGE_VAL, .weight = 1};
    for (const bool applies : {false, true}) {
        for (std::size_t mesh = 0; mesh < steps.size(); ++mesh) {
            if (!character.meshes[mesh].skin) continue;
            for (const auto step : {&MeshSteps::position, &MeshSteps::weight})
                (applies ? steps[mesh] : finest).*step = std::min(finest.*step, steps[mesh].*step);
        }
    }
    return steps;
}

}  // namespace sinew::pack
