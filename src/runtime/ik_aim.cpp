#include "runtime/solving.hpp"
#include "sinew/runtime/ik.hpp"

namespace sinew::runtime {
namespace solving {
namespace {

/// Where an aim starts, where it points, and where its top is.
struct AimFrame {
    Float3 origin, forward, up;
};

AimFrame transformed(const Matrix& matrix, const AimFrame& frame) {
    return {transform_point(matrix, frame.origin), transform_direction(matrix, frame.forward),
            transform_direction(matrix, frame.up)};
}

AimFrame rotated(const Float4& rotation, const AimFrame& frame) {
    return {rotate(rotation, frame.origin), rotate(rotation, frame.forward),
            rotate(rotation, frame.up)};
}

/// Takes one frame's forward to `forward`, and its top toward `up` unless that is zero.
Float4 alignment(const AimFrame& from, const Float3& forward, const Float3& up) {
    const Float4 swing = rotation_between(from.forward, forward);
    const Float3 axis = unit_or(forward, {});
    return normalized(
        product(axis_angle(axis, angle_about(axis, rotate(swing, from.up), up)), swing));
}

/// The rotation about (0, 0, 0) that puts `target` on the frame's line of aim.
Float4 exact_aim(const AimFrame& frame, const Float3& target, const Float3& up) {
    // Rotation keeps distances, so the point that lands on the target is as far away as it is.
    const Float3 forward = unit_or(frame.forward, {});
    const Float3 aside = rejection(frame.origin, forward);
    const float ahead = std::sqrt(std::max(dot(target, target) - dot(aside, aside), 0.0F));
    Float4 rotation = rotation_between(aside + forward * ahead, target);
    // Rolling about the line to the target keeps the aim, but tips an offset frame a little.
    const Float3 axis = unit_or(target, {});
    for (int pass = 0; pass < 4 && dot(up, up) > 0; ++pass) {
        const AimFrame now = rotated(rotation, frame);
        const Float3 top = rejection(up, unit_or(now.forward, {}));
        rotation = product(axis_angle(axis, angle_about(axis, now.up, top)), rotation);
    }
    return normalized(rotation);
}

AimFrame frame_in_node(const Asset& asset, std::uint32_t node, const AimOptions& options) {
    const Float3 ahead = direction_of(asset.space.forward);
    const Float3 up = direction_of(asset.space.up);
    const Float3 forward = unit_or(options.forward.value_or(ahead), ahead);
    const Float3 top = perpendicular(forward, std::abs(dot(forward, up)) < 0.999F ? up : ahead);
    const Matrix to_node = stored_to_node(asset, node);
    return {transform_direction(to_node, options.offset), transform_direction(to_node, forward),
            transform_direction(to_node, top)};
}

bool is_chain(const Asset& asset, std::span<const AimJoint> chain) {
    const auto is_broken = [&](const AimJoint& above, const AimJoint& below) {
        return above.node == below.node || !is_at_or_below(asset, below.node, above.node);
    };
    return !chain.empty() && chain.back().node < asset.parents.size() &&
           std::ranges::adjacent_find(chain, is_broken) == chain.end();
}

float share_of(const AimJoint& joint) {
    return up_to(joint.weight, 1e20F);
}

void aim_chain(const PosedSkeleton& skeleton, std::span<const AimJoint> chain, const Float3& target,
               const AimOptions& options) {
    const Asset& asset = skeleton.asset;
    const std::uint32_t tip = chain.back().node;
    const AimFrame own = frame_in_node(asset, tip, options);
    const AimFrame animated = transformed(skeleton.model[tip], own);
    const Float3 up = unit_or(options.up.value_or(Float3{}), {});
    const auto limited = [&](const Float3& forward, const Float3& top) {
        const Float4 whole = alignment(animated, forward, top);
        return rotated(partial_rotation(whole, up_to(options.weight, 1), options.max_angle),
                       animated);
    };
    // Each joint takes its share of what is left. The last one also corrects for how far the others
    // have moved the frame's origin.
    AimFrame goal = limited(target - animated.origin, up);
    for (std::size_t at = 0; at < chain.size(); ++at) {
        if (share_of(chain[at]) == 0) continue;
        float later = 0;
        for (const AimJoint& joint : chain.subspan(at + 1)) later += share_of(joint);

        const std::uint32_t node = chain[at].node;
        const Matrix parent = relative_matrix(asset, skeleton.locals, asset.parents[node]);
        const Matrix to_parent = inverse(parent);
        AimFrame frame =
            transformed(relative_matrix(asset, skeleton.locals, tip, asset.parents[node]), own);
        if (later == 0) {
            const Float3 pivot = xyz(skeleton.locals[node].translation);
            frame.origin = frame.origin - pivot;
            const Float4 exact = exact_aim(frame, transform_point(to_parent, target) - pivot,
                                           transform_direction(to_parent, up));
            const AimFrame aimed = transformed(parent, rotated(exact, frame));
            goal = limited(aimed.forward, aimed.up);
        }
        const AimFrame wanted = transformed(to_parent, goal);
        const float share = share_of(chain[at]) / (share_of(chain[at]) + later);
        skeleton.rotate_in_parent(
            node, partial_rotation(alignment(frame, wanted.forward, wanted.up), share));
    }
}

}  // namespace
}  // namespace solving

bool aim(const Asset& asset, std::span<const AimJoint> chain, const Float3& target, Pose pose,
         std::span<Matrix> model, const AimOptions& options) {
    using namespace solving;
    const PosedSkeleton skeleton{asset, pose.locals, model};
    if (!skeleton.is_complete() || !is_chain(asset, chain) || !all_finite(target) ||
        !all_finite(options.forward) || !all_finite(options.offset) || !all_finite(options.up) ||
        !all_finite(model[chain.back().node]))
        return false;
    if (up_to(options.weight, 1) == 0) return true;
    aim_chain(skeleton, chain, target, options);
    skeleton.update_subtree(chain.front().node);
    return true;
}

bool aim(const Asset& asset, std::uint32_t node, const Float3& target, Pose pose,
         std::span<Matrix> model, const AimOptions& options) {
    const AimJoint chain[] = {{node}};
    return aim(asset, chain, target, pose, model, options);
}

}  // namespace sinew::runtime
