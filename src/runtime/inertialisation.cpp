#include "runtime/inertialisation.hpp"

#include <algorithm>

#include "sinew/runtime/math.hpp"

namespace sinew::runtime {
namespace {

/// Axis times angle, for whichever of `q` and `-q` is nearer to `side`.
Float3 rotation_vector(const Float4& q, const Float4& side) {
    const float sign = dot(xyz(q), xyz(side)) + q.w * side.w < 0 ? -1.0F : 1.0F;
    return unit_or(xyz(q), {}) * (2 * sign * std::atan2(length(xyz(q)), sign * q.w));
}

Float4 rotation_from(const Float4& from, const Float4& to) {
    return product(to, conjugate(from));
}

}  // namespace

Inertialisation::Inertialisation(const Asset& asset)
    : offsets_(asset.parents.size() * targets_per_node + asset.stored_morph_weights.size()) {}

void Inertialisation::start(const Moving& old_motion, const Moving& new_motion, float step,
                            float seconds) {
    seconds_ = seconds;
    share_ = 0;
    const float steps = step > 0 ? seconds / step : 0;
    const auto linear = [&](const auto& value_in) {
        const auto change_in = [&](const Moving& motion) {
            return value_in(motion.later) - value_in(motion.earlier);
        };
        return Offset{value_in(old_motion.pose) - value_in(new_motion.pose),
                      (change_in(old_motion) - change_in(new_motion)) * steps};
    };
    const auto rotational = [&](std::size_t node) {
        const auto now = [&](const Moving& motion) { return motion.pose.locals[node].rotation; };
        const auto next = [&](const Moving& motion) {
            return product(rotation_from(motion.earlier.locals[node].rotation,
                                         motion.later.locals[node].rotation),
                           now(motion));
        };
        Float4 gap = rotation_from(now(new_motion), now(old_motion));
        if (gap.w < 0) gap = with_w(xyz(gap) * -1, -gap.w);
        const Float3 value = rotation_vector(gap, gap);
        const Float4 next_gap = rotation_from(next(new_motion), next(old_motion));
        return Offset{value, (rotation_vector(next_gap, gap) - value) * steps};
    };

    auto offset = offsets_.begin();
    for (std::size_t node = 0; node < old_motion.pose.locals.size(); ++node) {
        *offset++ = linear([&](ConstPose pose) { return xyz(pose.locals[node].translation); });
        *offset++ = rotational(node);
        *offset++ = linear([&](ConstPose pose) { return xyz(pose.locals[node].scale); });
    }
    for (std::size_t morph = 0; morph < old_motion.pose.morph_weights.size(); ++morph)
        *offset++ = linear([&](ConstPose pose) { return Float3{pose.morph_weights[morph], 0, 0}; });
}

void Inertialisation::advance(float seconds) {
    share_ = std::min(share_ + seconds / seconds_, 1.0F);
}

void Inertialisation::apply(Pose pose) const {
    if (share_ >= 1) return;
    // Quintic Hermite curves, which end with no value, velocity or acceleration.
    const float cube = (1 - share_) * (1 - share_) * (1 - share_);
    const float of_value = cube * (1 + 3 * share_ + 6 * share_ * share_);
    const float of_change = cube * share_ * (1 + 3 * share_);
    auto offset = offsets_.begin();
    const auto take = [&] {
        const auto& [value, change] = *offset++;
        return value * of_value + change * of_change;
    };
    for (auto& [translation, rotation, scale] : pose.locals) {
        translation = with_w(xyz(translation) + take(), 0);
        const Float3 vector = take();
        rotation = product(axis_angle(unit_or(vector, {}), length(vector)), rotation);
        scale = with_w(xyz(scale) + take(), 0);
    }
    for (float& weight : pose.morph_weights) weight += take().x;
}

}  // namespace sinew::runtime
