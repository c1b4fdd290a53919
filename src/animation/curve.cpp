#include "animation/curve.hpp"

#include <algorithm>
#include <cmath>

#include "animation/bezier.hpp"

namespace sinew {
namespace {

double between_keys(const std::vector<CurveKey>& keys, double time, std::size_t& next_key) {
    const auto to = std::ranges::upper_bound(keys, time + same_moment, {}, &CurveKey::time);
    next_key = static_cast<std::size_t>(to - keys.begin());
    if (to == keys.begin()) return to->value;
    const CurveKey& from = *(to - 1);
    if (to == keys.end() || time - from.time < same_moment) return from.value;

    const double span = to->time - from.time;
    const double share = (time - from.time) / span;
    if (from.segment == Segment::hold) return from.value;
    if (from.segment == Segment::hold_next) return to->value;
    if (from.segment == Segment::linear) return from.value + (to->value - from.value) * share;
    return bezier(from.value, from.value + from.out_slope * from.out_reach * span,
                  to->value - to->in_slope * to->in_reach * span, to->value,
                  bezier_parameter(share, from.out_reach, to->in_reach));
}

double end_slope(const Curve& curve, bool is_before) {
    const std::size_t segment = is_before || curve.keys.size() < 2 ? 0 : curve.keys.size() - 2;
    if (curve.keys.size() > 1 && curve.keys[segment].segment == Segment::linear) {
        return curve.chord(segment);
    }
    if (curve.keys[segment].segment != Segment::cubic) return 0;
    return is_before ? curve.keys.front().out_slope : curve.keys.back().in_slope;
}

}  // namespace

double Curve::at(double time) const {
    std::size_t next_key = 0;
    return search(time, next_key);
}

double Curve::search(double time, std::size_t& next_key) const {
    using enum Extrapolation::Mode;
    const CurveKey& first = keys.front();
    const CurveKey& last = keys.back();
    const bool is_before = time < first.time - same_moment;
    if (!is_before && time <= last.time + same_moment) return between_keys(keys, time, next_key);

    const Extrapolation& outside = is_before ? before : after;
    const CurveKey& end = is_before ? first : last;
    const double period = last.time - first.time;
    if (outside.mode == slope) return end.value + end_slope(*this, is_before) * (time - end.time);
    if (!outside.repeats() || period < same_moment) return end.value;

    const double distance = std::abs(time - end.time);
    double cycle = std::floor((distance + same_moment) / period);
    double into_cycle = distance - cycle * period;
    if (outside.count > 0 && cycle >= static_cast<double>(outside.count)) {
        cycle = static_cast<double>(outside.count - 1);
        into_cycle = period;
    }
    const bool is_reflected = outside.mode == mirror && std::fmod(cycle, 2) == 0;
    const double value = between_keys(
        keys, is_reflected != is_before ? last.time - into_cycle : first.time + into_cycle,
        next_key);
    if (outside.mode != repeat_with_offset) return value;
    return value + (last.value - first.value) * (cycle + 1) * (is_before ? -1 : 1);
}

}  // namespace sinew
