#include "runtime/layers.hpp"
#include "sinew/runtime/math.hpp"

namespace sinew::runtime {
namespace {

/// No factor leads away from a scale of 0, so that counts as no change.
float factor(float scale, float reference) {
    return reference != 0 ? scale / reference : 1;
}

Transform difference_of(const Transform& pose, const Transform& reference) {
    const Float4& from = reference.translation;
    const Float4& to = pose.translation;
    return {{to.x - from.x, to.y - from.y, to.z - from.z, 0},
            product(conjugate(reference.rotation), pose.rotation),
            {factor(pose.scale.x, reference.scale.x), factor(pose.scale.y, reference.scale.y),
             factor(pose.scale.z, reference.scale.z), 0}};
}

Transform with_added(const Transform& base, const Transform& difference, float weight) {
    const auto from_one = [weight](float value) { return 1 + (value - 1) * weight; };
    const auto& [move, turn, stretch] = difference;
    const float along_shorter_arc = std::copysign(weight, turn.w);
    const Float4 part_turn{turn.x * along_shorter_arc, turn.y * along_shorter_arc,
                           turn.z * along_shorter_arc, from_one(std::abs(turn.w))};
    return {{base.translation.x + move.x * weight, base.translation.y + move.y * weight,
             base.translation.z + move.z * weight, 0},
            normalised(product(base.rotation, part_turn)),
            {base.scale.x * from_one(stretch.x), base.scale.y * from_one(stretch.y),
             base.scale.z * from_one(stretch.z), 0}};
}

}  // namespace

bool subtract(const Asset& asset, ConstPose pose, ConstPose reference, Pose difference) {
    if (!covers(asset, pose) || !covers(asset, reference) || !covers(asset, difference))
        return false;
    for (std::size_t node = 0; node < asset.parents.size(); ++node)
        difference.locals[node] = difference_of(pose.locals[node], reference.locals[node]);
    for (std::size_t morph = 0; morph < asset.stored_morph_weights.size(); ++morph) {
        difference.morph_weights[morph] =
            pose.morph_weights[morph] - reference.morph_weights[morph];
    }
    return true;
}

bool add(const Asset& asset, const Layer& difference, Pose pose) {
    if (!covers(asset, difference) || !covers(asset, pose)) return false;
    for (std::size_t node = 0; node < asset.parents.size(); ++node) {
        const float weight = masked(difference.weight, difference.node_mask, node);
        if (weight > 0)
            pose.locals[node] = with_added(pose.locals[node], difference.pose.locals[node], weight);
    }
    for (std::size_t morph = 0; morph < asset.stored_morph_weights.size(); ++morph) {
        pose.morph_weights[morph] += masked(difference.weight, difference.morph_mask, morph) *
                                     difference.pose.morph_weights[morph];
    }
    return true;
}

}  // namespace sinew::runtime
