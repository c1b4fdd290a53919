#include "edit/bind_space.hpp"

#include "model/math.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew {

Mat4 choose_bind_space(std::span<const Mat4> skinning, std::span<const double> loads,
                       const Mat4& node_world) {
    constexpr double tolerance = 1e-4;
    double mirrored_lead = 0;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        mirrored_lead += is_mirrored(skinning[i]) ? loads[i] : -loads[i];
    }
    const bool mirrored = mirrored_lead > 0;
    const auto suits = [&](const Mat4& m) { return !squashes(m) && is_mirrored(m) == mirrored; };

    Mat4 typical(1.0);
    double most = 0;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        if (loads[i] <= most || !suits(skinning[i])) continue;
        typical = skinning[i];
        most = loads[i];
    }
    const double reach = tolerance * glm::length(typical[0]);
    bool agree = true;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        agree = agree && (loads[i] == 0 ||
                          (max_difference(Mat4(Mat3(skinning[i])), Mat4(Mat3(typical))) <= reach &&
                           glm::distance(skinning[i][3], typical[3]) <= 10 * tolerance));
    }
    // A source may ignore the node of a skinned mesh, and leave it in other units than the binds.
    const double volume_ratio = glm::determinant(node_world) / glm::determinant(typical);
    const bool node_fits = suits(node_world) && volume_ratio > 0.1 && volume_ratio < 10;
    const Mat4& bake = !agree && node_fits ? node_world : typical;
    // Rounding errors in the binds are no reason to touch every point.
    return max_difference(bake, Mat4(1.0)) < tolerance ? Mat4(1.0) : bake;
}

Mat4 rest_matrix(const Skin& skin, Index node, std::span<const Mat4> world) {
    std::vector<double> loads(skin.joints.size());
    for (const auto& [joint, weight] : skin.weights.items()) loads[joint] += std::abs(weight);
    const Mat4 rest = choose_bind_space(skinning_matrices(skin, world), loads, world[node]);
    if (skin.method == SkinningMethod::linear) return rest;

    // Dual quaternions give the same result only if the mesh keeps its shape and its origin.
    const Mat3 linear(rest);
    const Mat3 squared = glm::transpose(linear) * linear;
    if (max_difference(Mat4(squared / squared[0][0]), Mat4(1.0)) < 1e-4) return {linear};
    return {Mat3(is_mirrored(rest) ? -1.0 : 1.0)};
}

}  // namespace sinew
