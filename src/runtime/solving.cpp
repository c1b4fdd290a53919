#include "runtime/solving.hpp"

namespace sinew::runtime::solving {

Float3 perpendicular(const Float3& axis, const Float3& toward) {
    Float3 side = rejection(unit_or(toward, {}), axis);
    if (dot(side, side) < 1e-10F)
        side = std::abs(axis.x) < 0.5F ? Float3{1, 0, 0} : Float3{0, 1, 0};
    return unit_or(rejection(side, axis), {});
}

float angle_about(const Float3& axis, const Float3& from, const Float3& to) {
    const Float3 a = rejection(unit_or(from, {}), axis);
    const Float3 b = rejection(unit_or(to, {}), axis);
    if (dot(a, a) < 1e-10F || dot(b, b) < 1e-10F) return 0;
    return std::atan2(dot(cross(a, b), axis), dot(a, b));
}

Float4 partial_rotation(const Float4& rotation, float share, float max_angle) {
    const float angle = 2 * std::atan2(length(xyz(rotation)), std::abs(rotation.w));
    const Float3 axis = unit_or(xyz(rotation), {}) * std::copysign(1.0F, rotation.w);
    return axis_angle(axis, up_to(max_angle, angle) * share);
}

Matrix relative_matrix(const Asset& asset, std::span<const Transform> locals, std::uint32_t node,
                       std::uint32_t ancestor) {
    Matrix matrix = identity_matrix;
    for (; node != ancestor; node = asset.parents[node])
        matrix = product(matrix_of(locals[node]), matrix);
    return matrix;
}

Matrix stored_to_node(const Asset& asset, std::uint32_t node) {
    return inverse(relative_matrix(asset, asset.stored_locals.span(), node));
}

bool PosedSkeleton::move_subtree(std::uint32_t root, const Float3& step) const {
    const Float3 translation =
        xyz(locals[root].translation) + transform_direction(inverse(parent_matrix(root)), step);
    if (!all_finite(translation)) return false;
    locals[root].translation = with_w(translation, 0);
    update_subtree(root);
    return true;
}

void PosedSkeleton::update_subtree(std::uint32_t root) const {
    // Most nodes follow their parent, whose answer is theirs too.
    bool is_inside = false;
    for (std::uint32_t node = root; node < asset.parents.size(); ++node) {
        if (node == root || asset.parents[node] != node - 1)
            is_inside = is_at_or_below(asset, node, root);
        if (is_inside) update_node(node);
    }
}

}  // namespace sinew::runtime::solving
