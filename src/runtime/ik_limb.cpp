#include "runtime/ik_limb.hpp"

namespace sinew::runtime {
namespace solving {
namespace {

/// A limb that is bent by less than this may be bent sideways or backwards, as knees often are.
constexpr float clear_bend = 0.2F;

/// Where a limb's end is in the space of its middle joint.
Float3 end_in_middle(const Asset& asset, std::span<const Transform> locals, const Limb& limb) {
    if (is_at_or_below(asset, limb.end, limb.middle))
        return position_of(relative_matrix(asset, locals, limb.end, limb.middle));
    return transform_point(inverse(relative_matrix(asset, locals, limb.middle)),
                           position_of(relative_matrix(asset, locals, limb.end)));
}

/// A limb's bones, in the space of its start's parent.
struct LimbBones {
    LimbBones(const Asset& asset, std::span<const Transform> locals, const Limb& limb) {
        const std::uint32_t hinge = asset.parents[limb.middle];
        const Matrix from_hinge = relative_matrix(asset, locals, hinge, asset.parents[limb.start]);
        to_hinge = inverse(from_hinge);
        start = xyz(locals[limb.start].translation);
        upper = transform_point(from_hinge, xyz(locals[limb.middle].translation)) - start;
        lower_in_hinge =
            transform_direction(matrix_of(locals[limb.middle]), end_in_middle(asset, locals, limb));
        lower = transform_direction(from_hinge, lower_in_hinge);
        along = unit_or(upper, unit_or(lower, {1, 0, 0}));
        bulge = rejection(unit_or(lower, {}), along) * -1;
        bend = std::atan2(length(bulge), dot(unit_or(lower, along), along));
    }

    /// The lower bone at another bend, with the middle joint pointing to `side`.
    [[nodiscard]] Float3 lower_at(float angle, const Float3& side) const {
        const Float3 direction = along * std::cos(angle) - side * std::sin(angle);
        return direction *
               (length(lower_in_hinge) / length(transform_direction(to_hinge, direction)));
    }

    /// The bend that puts the end at `distance` from the start, by the law of cosines.
    [[nodiscard]] float bend_for(float distance) const {
        const float a = length(upper);
        const float b = length(lower);
        if (!std::isnormal(a * b)) return bend;
        const float d = std::clamp(distance, std::abs(a - b), a + b);
        // The half-angle form stays precise where the limb is straight or folded.
        return 2 * std::atan2(std::sqrt(up_to((a + b - d) * (a + b + d), 4 * a * b)),
                              std::sqrt(up_to((d - a + b) * (d + a - b), 4 * a * b)));
    }

    /// Non-uniform scale within the limb changes the lower bone's length as it bends.
    [[nodiscard]] float refined_bend(float angle, float distance, const Float3& side) const {
        if (std::abs(length(lower_at(angle, side)) - length(lower)) <= 1e-5F * length(lower))
            return angle;
        float step = std::numbers::pi_v<float> / 2;
        angle = step;
        for (int halving = 0; halving < 22; ++halving) {
            step /= 2;
            angle += length(upper + lower_at(angle, side)) > distance ? step : -step;
        }
        return angle;
    }

    Matrix to_hinge;  ///< To the space of the middle's parent.
    Float3 start, upper, lower, lower_in_hinge;
    Float3 along;  ///< The direction of `upper`.
    Float3 bulge;  ///< The way that the middle points, as long as the sine of `bend`.
    float bend;    ///< 0 when straight.
};

/// It follows `distance` and then nears `reach` exponentially, with no jump in value or slope.
float softened(float distance, float reach, float softness) {
    const float zone = reach * up_to(softness, 1);
    const float excess = distance - (reach - zone);
    return zone > 0 && excess > 0 ? reach - zone * std::exp(-excess / zone) : distance;
}

/// Whether a limb hangs from a spine that runs forward, in the stored pose.
bool is_foreleg(const Asset& asset, const Limb& limb) {
    const std::uint32_t parent = asset.parents[limb.start];
    if (parent == no_index || asset.parents[parent] == no_index) return false;
    const Float3 spine = transform_direction(
        relative_matrix(asset, asset.stored_locals.span(), asset.parents[parent]),
        xyz(asset.stored_locals[parent].translation));
    return dot(unit_or(spine, {}), direction_of(asset.space.forward)) > 0.7F;
}

/// The way that a nearly straight limb should bend, in the space of its start's parent.
Float3 preferred_side(const PosedSkeleton& skeleton, const Limb& limb,
                      const std::optional<Float3>& pole_side) {
    const Asset& asset = skeleton.asset;
    const LimbBones stored(asset, asset.stored_locals.span(), limb);
    const Matrix from_model = stored_to_node(asset, asset.parents[limb.start]);
    const auto carried = [&](const Float3& side) {
        return rotate(product(skeleton.locals[limb.start].rotation,
                              conjugate(asset.stored_locals[limb.start].rotation)),
                      side);
    };
    const auto from_stored = [&](const Float3& direction) {
        return unit_or(transform_direction(from_model, direction), {});
    };
    if (limb.bend_direction) return carried(from_stored(*limb.bend_direction));
    if (stored.bend > clear_bend) return carried(stored.bulge);
    if (pole_side) return *pole_side;
    // Knees point forward. Elbows point as they were modelled, or else back.
    const Float3 forward = from_stored(direction_of(asset.space.forward));
    const bool is_leg = dot(stored.along, from_stored(direction_of(asset.space.up))) < -0.9F;
    if (is_leg && !is_foreleg(asset, limb)) return carried(forward);
    return carried(stored.bend > 0.01F ? stored.bulge : forward * -1);
}

struct LimbRotations {
    Float4 start, middle;  ///< Each in its parent's space.
};

LimbRotations rotations_to_reach(const PosedSkeleton& skeleton, const Limb& limb,
                                 const Float3& target, const TwoBoneOptions& options) {
    const LimbBones bones(skeleton.asset, skeleton.locals, limb);
    const Matrix to_parent = inverse(skeleton.parent_matrix(limb.start));
    const Float3 to_target = transform_point(to_parent, target) - bones.start;
    const Float3 old_axis = unit_or(bones.upper + bones.lower, bones.along);
    const Float3 axis = unit_or(to_target, old_axis);
    const Float4 swing = rotation_between(old_axis, axis);
    std::optional<Float3> pole;  // As it stands to the limb before the swing.
    if (options.pole)
        pole = rotate(conjugate(swing), transform_point(to_parent, *options.pole) - bones.start);

    const float reach = length(bones.upper) + length(bones.lower_at(0, {}));
    const float distance = softened(length(to_target), reach, options.softness);
    const float bend = bones.bend_for(distance);
    Float3 side = bones.bulge;
    if (bones.bend < clear_bend) {
        // Only bend that is added goes the preferred way, so a limb at its target does not move.
        const float added = std::max(bend - bones.bend, 1e-4F) * (1 - bones.bend / clear_bend);
        side = side + perpendicular(bones.along, preferred_side(skeleton, limb, pole)) * added;
    }
    side = perpendicular(bones.along, side);
    const Float3 lower = bones.lower_at(bones.refined_bend(bend, distance, side), side);

    const Float4 realign = rotation_between(bones.upper + lower, old_axis);
    const Float3 facing = cross(old_axis, rotate(realign, cross(side, bones.along)));
    const float roll = (pole ? angle_about(old_axis, facing, *pole) : 0) +
                       (volume_of(to_parent) < 0 ? -options.twist : options.twist);
    return {product(swing, product(axis_angle(old_axis, roll), realign)),
            rotation_between(bones.lower_in_hinge, transform_direction(bones.to_hinge, lower))};
}

/// Makes `rotation_of` the node's model matrix equal to `rotation`. The matrix must be up to date.
void set_model_rotation(const PosedSkeleton& skeleton, std::uint32_t node, const Float4& rotation) {
    const Matrix& parent = skeleton.parent_matrix(node);
    const Float4 axes = rotation_of(parent);
    const Float4 change = product(rotation, conjugate(rotation_of(skeleton.model[node])));
    const Float4 q = product(conjugate(axes), product(change, axes));
    skeleton.rotate_in_parent(node, volume_of(parent) < 0 ? Float4{q.x, -q.y, -q.z, q.w} : q);
}

}  // namespace

bool is_solvable(const PosedSkeleton& skeleton, const Limb& limb) {
    return skeleton.is_complete() && limb.start < limb.middle &&
           limb.end < skeleton.asset.parents.size() &&
           !is_at_or_below(skeleton.asset, limb.middle, limb.end) &&
           is_at_or_below(skeleton.asset, limb.middle, limb.start) &&
           all_finite(limb.bend_direction) && all_finite(skeleton.model[limb.end]);
}

}  // namespace solving

bool solve_two_bone(const Asset& asset, const Limb& limb, const Float3& target, Pose pose,
                    std::span<Matrix> model, const TwoBoneOptions& options) {
    using namespace solving;
    const PosedSkeleton skeleton{asset, pose.locals, model};
    if (!is_solvable(skeleton, limb) || !all_finite(target) || !all_finite(options.pole) ||
        !all_finite(options.end_rotation) || !std::isfinite(options.twist))
        return false;
    const float weight = up_to(options.weight, 1);
    if (weight == 0) return true;

    std::optional<Float4> end_rotation;
    if (options.keep_end_rotation || options.end_rotation) {
        const Float4 old = rotation_of(model[limb.end]);
        end_rotation = nlerp(old, normalized(options.end_rotation.value_or(old)), weight);
    }
    const Matrix end_on_middle = product(inverse(model[limb.middle]), model[limb.end]);
    const auto [start, middle] = rotations_to_reach(skeleton, limb, target, options);
    skeleton.rotate_in_parent(limb.start, partial_rotation(start, weight));
    skeleton.rotate_in_parent(limb.middle, partial_rotation(middle, weight));
    skeleton.update_subtree(limb.start);
    if (!is_at_or_below(asset, limb.end, limb.middle)) {
        const Matrix carried = product(model[limb.middle], end_on_middle);
        skeleton.move_subtree(limb.end, position_of(carried) - position_of(model[limb.end]));
        if (!end_rotation) end_rotation = rotation_of(carried);
    }
    if (end_rotation) {
        set_model_rotation(skeleton, limb.end, *end_rotation);
        skeleton.update_subtree(limb.end);
    }
    return true;
}

}  // namespace sinew::runtime
