#include "pose/skinner.hpp"

#include <algorithm>

#include "model/math.hpp"
#include "model/weight_rows.hpp"

namespace sinew {

std::vector<Mat4> skinning_matrices(const Skin& skin, std::span<const Mat4> world) {
    std::vector<Mat4> matrices;
    matrices.reserve(skin.joints.size());
    for (const Joint& joint : skin.joints)
        matrices.push_back(world[joint.node] * joint.inverse_bind);
    return matrices;
}

Skinner::Skinner(const Skin& skin, std::span<const Mat4> world, const Mat4& node_world,
                 Normals normals)
    : skin_(skin), node_world_(node_world), matrices_(skinning_matrices(skin, world)) {
    if (normals == Normals::compute) {
        for (const Mat4& matrix : matrices_)
            normal_matrices_.push_back(normal_matrix(Mat3(matrix)));
    }
    if (skin.method == SkinningMethod::linear) return;
    for (const Mat4& matrix : matrices_) {
        const Quat turn = nearest_rotation(Mat3(matrix));
        split_.push_back({glm::transpose(glm::mat3_cast(turn)) * Mat3(matrix), turn,
                          Quat(0.0, Vec3(matrix[3])) * turn * 0.5});
    }
}

Mat4 Skinner::matrix_of(std::size_t point) const {
    const std::span<const Influence> influences = skin_.weights[point];
    const double total = total_weight(influences);
    if (total <= negligible_weight) return node_world_;

    if (skin_.method == SkinningMethod::linear) return blend_linear(influences, total);
    if (skin_.method == SkinningMethod::dual_quaternion) return blend_dual(influences, total);
    const double share = skin_.dual_quaternion_share[point];
    return blend_linear(influences, total) * (1 - share) + blend_dual(influences, total) * share;
}

// A linear blend flattens where joints twist against each other, and then its inverse transpose
// sends every normal along the axis. So each joint turns the normal, and those results blend.
Mat3 Skinner::normal_matrix_of(std::size_t point) const {
    const std::span<const Influence> influences = skin_.weights[point];
    if (skin_.method != SkinningMethod::linear || total_weight(influences) <= negligible_weight) {
        return normal_matrix(Mat3(matrix_of(point)));
    }
    Mat3 sum(0.0);
    for (const auto& [joint, weight] : influences) sum += normal_matrices_[joint] * weight;
    return sum;
}

Mat4 Skinner::blend_linear(std::span<const Influence> influences, double total) const {
    Mat4 sum(0.0);
    for (const auto& [joint, weight] : influences) sum += matrices_[joint] * (weight / total);
    return sum;
}

// Kavan, Collins, Zara and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion
// Blending", 2008.
Mat4 Skinner::blend_dual(std::span<const Influence> influences, double total) const {
    // q and -q are one rotation. Take each on the side of the strongest joint's.
    const Quat side = split_[std::ranges::max(influences, {}, &Influence::weight).joint].real;
    SplitMatrix sum;
    for (const auto& [joint, weight] : influences) {
        const SplitMatrix& part = split_[joint];
        const double share = weight / total;
        const double signed_share = glm::dot(part.real, side) < 0 ? -share : share;
        sum.stretch += part.stretch * share;
        sum.real += part.real * signed_share;
        sum.dual += part.dual * signed_share;
    }
    const double length = glm::length(sum.real);
    if (length < 1e-12) return blend_linear(influences, total);

    const Quat turn = sum.real / length;
    const Quat shift = sum.dual * glm::conjugate(turn) * (2 / length);
    Mat4 matrix(glm::mat3_cast(turn) * sum.stretch);
    matrix[3] = {shift.x, shift.y, shift.z, 1};
    return matrix;
}

}  // namespace sinew
