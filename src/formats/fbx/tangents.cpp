#include "formats/fbx/tangents.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::fbx {
namespace {

/// Values this close count as the same for a clamped key.
constexpr double clamp_tolerance = 0.05;

Segment segment_of(std::uint32_t flags) {
    if ((flags & key_flag::constant) != 0) {
        return (flags & key_flag::constant_next) != 0 ? Segment::hold_next : Segment::hold;
    }
    return (flags & key_flag::cubic) != 0 ? Segment::cubic : Segment::linear;
}

/// Past 500 percent, a bias also adds to the slope outright.
double excess_of(double bias) {
    const double excess = std::max(0.0, std::abs(bias) / 100 - 5);
    return 40 * excess * excess;
}

double end_slope(const Curve& curve, std::size_t segment, std::uint32_t flags, double bias) {
    const double rise = curve.keys[segment + 1].value - curve.keys[segment].value;
    if ((flags & key_flag::no_overshoot) != 0) return 0;
    if ((flags & key_flag::clamp) != 0 && std::abs(rise) <= clamp_tolerance) return 0;
    if ((flags & key_flag::time_independent) != 0) return curve.chord(segment);
    return curve.chord(segment) + std::copysign(excess_of(bias), bias);
}

double inner_slope(const Curve& curve, std::size_t index, std::uint32_t flags, double bias) {
    const CurveKey& previous = curve.keys[index - 1];
    const CurveKey& key = curve.keys[index];
    const CurveKey& next = curve.keys[index + 1];
    // Most keys of a baked take stand still, and are spared the divisions.
    if (bias == 0 && previous.value == key.value && key.value == next.value) return 0;
    const double nearest =
        std::min(std::abs(key.value - previous.value), std::abs(next.value - key.value));
    const double span = next.time - previous.time;
    if (span <= 0 || ((flags & key_flag::clamp) != 0 && nearest <= clamp_tolerance)) return 0;

    const double left = curve.chord(index - 1);
    const double right = curve.chord(index);
    double slope = (next.value - previous.value) / span;
    if ((flags & key_flag::time_independent) == 0) {
        slope = (slope + std::lerp(left, right, (key.time - previous.time) / span)) / 2;
        if (bias != 0) {
            const double pull = (bias > 0 ? right : left) - slope;
            slope += pull * std::abs(bias) / 100 +
                     std::copysign(excess_of(bias), std::abs(pull) > 1e-5 ? pull : bias);
        }
    }
    if ((flags & key_flag::no_overshoot) == 0) return slope;

    const double sign = slope < 0 ? -1 : 1;
    const auto steepest = [&](double chord, double reach) {
        return reach > 0 ? std::max(0.0, sign * chord / reach) : 0;
    };
    return sign *
           std::min({sign * slope, steepest(left, key.in_reach), steepest(right, key.out_reach)});
}

/// Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control".
void solve_tcb(Curve& curve, std::size_t index, const std::array<double, 3>& data) {
    const auto [tension, continuity, bias] = data;
    const bool has_left = index > 0;
    const bool has_right = index + 1 < curve.keys.size();
    const double share = (1 - tension) * (has_left && has_right ? 0.5 : 1);
    const double left = has_left ? share * (1 + bias) * curve.chord(index - 1) : 0;
    const double right = has_right ? share * (1 - bias) * curve.chord(index) : 0;
    curve.keys[index].in_slope = left * (1 - continuity) + right * (1 + continuity);
    curve.keys[index].out_slope = left * (1 + continuity) + right * (1 - continuity);
}

/// The key's slopes hold its biases on entry. The left one is stored negated.
void solve_automatic(Curve& curve, std::size_t index, std::uint32_t flags) {
    CurveKey& key = curve.keys[index];
    if (curve.keys.size() == 1) {
        key.in_slope = key.out_slope = 0;
    } else if (index == 0) {
        key.in_slope = key.out_slope = end_slope(curve, 0, flags, key.out_slope);
    } else if (index + 1 == curve.keys.size()) {
        key.in_slope = key.out_slope = end_slope(curve, index - 1, flags, -key.in_slope);
    } else {
        const bool has_one_bias = -key.in_slope == key.out_slope;
        key.in_slope = inner_slope(curve, index, flags, -key.in_slope);
        key.out_slope =
            has_one_bias ? key.in_slope : inner_slope(curve, index, flags, key.out_slope);
    }
}

void solve_key(Curve& curve, std::size_t index, const KeyAttributes& own) {
    CurveKey& key = curve.keys[index];
    key.segment = segment_of(own.flags);
    if (key.segment != Segment::cubic) return;

    key.out_slope = own.data[0];
    key.out_reach = std::clamp(own.right_weight, 0.0, 1.0);
    const bool is_tcb = (own.flags & key_flag::tcb) != 0;
    if (!is_tcb && index + 1 < curve.keys.size()) {
        curve.keys[index + 1].in_slope = own.data[1];
        curve.keys[index + 1].in_reach = std::clamp(own.next_left_weight, 0.0, 1.0);
    }
    if (is_tcb) {
        solve_tcb(curve, index, own.data);
    } else if ((own.flags & key_flag::user) == 0) {
        solve_automatic(curve, index, own.flags);
    }
}

}  // namespace

void solve_tangents(Curve& curve, std::span<const KeyAttributes> runs) {
    std::size_t index = 0;
    for (const KeyAttributes& run : runs) {
        const std::size_t left = curve.keys.size() - index;
        const std::size_t end =
            index + (&run == &runs.back() ? left : std::min(left, run.key_count));
        for (; index < end; ++index) solve_key(curve, index, run);
    }
}

}  // namespace sinew::fbx
