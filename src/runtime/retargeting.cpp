#include "runtime/retargeting.hpp"

#include "runtime/joint_math.hpp"

namespace sinew::runtime {
namespace {

Matrix partial_model_matrix(const PartialSkeleton& skeleton, std::span<const Transform> locals,
                            std::uint32_t node) {
    Matrix matrix = identity_matrix;
    for (; node != no_index; node = skeleton.parents[node])
        matrix = product(matrix_of(locals[node]), matrix);
    return matrix;
}

Float3 partial_model_point(const PartialSkeleton& skeleton, std::span<const Transform> locals,
                           std::uint32_t node, Float3 point = {}) {
    for (; node != no_index; node = skeleton.parents[node]) {
        const auto& [translation, rotation, scale] = locals[node];
        point = rotate(rotation, {point.x * scale.x, point.y * scale.y, point.z * scale.z}) +
                xyz(translation);
    }
    return point;
}

Float3 between_hip_joints(const PartialSkeleton& skeleton, std::span<const Transform> locals) {
    return (partial_model_point(skeleton, locals, skeleton.upper_legs[0]) +
            partial_model_point(skeleton, locals, skeleton.upper_legs[1])) *
           0.5F;
}

/// By a step in model space.
void move_joint(const PartialSkeleton& skeleton, std::span<Transform> locals, std::uint32_t node,
                const Float3& step) {
    const Matrix to_parent =
        inverse(partial_model_matrix(skeleton, locals, skeleton.parents[node]));
    Float4& translation = locals[node].translation;
    translation = with_w(xyz(translation) + transform_direction(to_parent, step), 0);
}

}  // namespace

void retarget(const Retargeting& plan, std::span<const Transform> source, const Float3& origin,
              std::span<Transform> target) {
    // Both are in the character's model space.
    Float4 theirs[most_retargeted_nodes];
    Float4 ours[most_retargeted_nodes];
    for (std::size_t node = 0; node < source.size(); ++node) {
        const std::uint32_t parent = plan.source.parents[node];
        theirs[node] = product(parent == no_index ? plan.facing : theirs[parent],
                               unscaled_rotation(source[node]));
    }
    for (std::size_t node = 0; node < target.size(); ++node) {
        const std::uint32_t parent = plan.target.parents[node];
        const Float4& above = parent == no_index ? identity_rotation : ours[parent];
        const Retargeting::Joint& joint = plan.joints[node];
        Transform& local = target[node] = plan.stored[node];
        if (joint.from == no_index) {
            ours[node] = product(above, unscaled_rotation(local));
            continue;
        }
        ours[node] = product(theirs[joint.from], joint.from_offset);
        if (joint.share > 0)
            ours[node] = nlerp(ours[node], product(theirs[joint.to], joint.to_offset), joint.share);
        set_model_rotation(local, above, ours[node]);
    }

    const Float3 hips =
        rotate(plan.facing, between_hip_joints(plan.source, source) - origin) * plan.scale;
    move_joint(plan.target, target, plan.hips,
               hips + plan.lift - between_hip_joints(plan.target, target));
    for (const auto& [node, limb, offset] : plan.loose_ends) {
        move_joint(plan.target, target, node,
                   partial_model_point(plan.target, target, limb, offset) -
                       partial_model_point(plan.target, target, node));
    }
}

}  // namespace sinew::runtime
