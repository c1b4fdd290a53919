#include <limits>

#include "runtime/ik_limb.hpp"

namespace sinew::runtime {
namespace solving {
namespace {

/// Ground steeper than this is a wall, which gives no height.
constexpr float steepest_tilt = 1.4F;

/// What the ground asks of a foot.
struct FootChange {
    float lift = 0;
    Float4 tilt = identity_rotation;
};

FootChange change_for(const Foot& foot, const Float3& ankle, const Float3& up,
                      const FeetOptions& options) {
    const float weight = up_to(foot.weight, 1) * up_to(options.weight, 1);
    if (weight == 0) return {};
    const Float4 tilt = partial_rotation(rotation_between(up, foot.ground.normal), 1,
                                         up_to(options.max_tilt, steepest_tilt));
    // The sole lies on a slope when the ankle keeps its height along the normal.
    const Float3 normal = rotate(tilt, up);
    const float gap = dot(ankle, up) - options.floor - dot(ankle - foot.ground.point, normal);
    return {gap / dot(normal, up) * weight, partial_rotation(tilt, weight)};
}

float length_of(const Limb& leg, std::span<const Matrix> model) {
    const Float3 knee = position_of(model[leg.middle]);
    return length(knee - position_of(model[leg.start])) +
           length(position_of(model[leg.end]) - knee);
}

}  // namespace
}  // namespace solving

bool place_feet(const Asset& asset, std::uint32_t hips, std::span<const Foot> feet, Pose pose,
                std::span<Matrix> model, const FeetOptions& options) {
    using namespace solving;
    const PosedSkeleton skeleton{asset, pose.locals, model};
    if (!skeleton.is_complete() || hips >= asset.parents.size()) return false;
    const Float3 up = direction_of(asset.space.up);
    float lowest = std::numeric_limits<float>::max();
    float shortest = std::numeric_limits<float>::max();
    for (const Foot& foot : feet) {
        if (!is_solvable(skeleton, foot.leg) || !is_at_or_below(asset, foot.leg.start, hips))
            return false;
        const float lift = change_for(foot, position_of(model[foot.leg.end]), up, options).lift;
        if (!std::isfinite(lift) || (foot.weight > 0 && !all_finite(foot.ground.normal)))
            return false;
        lowest = std::min(lowest, lift);
        shortest = std::min(shortest, length_of(foot.leg, model));
    }
    if (feet.empty() || up_to(options.weight, 1) == 0) return true;

    const float rise = up_to(options.max_rise.value_or(shortest / 2), std::max(lowest, 0.0F)) -
                       up_to(options.max_drop.value_or(shortest / 2), std::max(-lowest, 0.0F));
    if (!skeleton.move_subtree(hips, up * rise)) return false;

    for (const Foot& foot : feet) {
        if (!is_at_or_below(asset, foot.leg.end, hips))
            skeleton.move_subtree(foot.leg.end, up * rise);
        const Float3 ankle = position_of(model[foot.leg.end]);
        const auto [lift, tilt] = change_for(foot, ankle - up * rise, up, options);
        // A foot that rose past its hip would flip the leg over.
        const float room = std::max(dot(position_of(model[foot.leg.start]) - ankle, up), 0.0F);
        solve_two_bone(asset, foot.leg, ankle + up * std::min(lift - rise, 0.75F * room), pose,
                       model, {.end_rotation = product(tilt, rotation_of(model[foot.leg.end]))});
    }
    return true;
}

Ground smooth_ground(const Ground& previous, const Ground& measured, float seconds,
                     float half_life) {
    using namespace solving;
    if (!all_finite(measured.point) || !all_finite(measured.normal)) return previous;
    const float share = half_life > 0 ? up_to(1 - std::exp2(-seconds / half_life), 1) : 1;
    const Ground result{mix(previous.point, measured.point, share),
                        mix(previous.normal, measured.normal, share)};
    return all_finite(result.point) && all_finite(result.normal) ? result : measured;
}

}  // namespace sinew::runtime
