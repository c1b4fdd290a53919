#include "formats/fbx/animated.hpp"

#include <algorithm>
#include <cmath>

#include "model/math.hpp"

namespace sinew::fbx {
namespace {

/// A share of a scale, in the sense of products. A mirror stays one unless its share is none.
Vec3 power(const Vec3& scale, double exponent) {
    if (exponent == 0) return Vec3(1);
    return glm::sign(scale) * glm::pow(glm::abs(scale), Vec3(exponent));
}

}  // namespace

Animated::Animated(const Take& take, const PropertyId& property, CurveReader& reader,
                   const Vec3& stored, Kind kind, const AxisOrder& order)
    : take_(take), stored_(stored), kind_(kind), order_(order) {
    const auto found = take.values.find(property);
    if (found == take.values.end()) return;
    for (const LayerValue& value : found->second) {
        const auto [x, y, z] = value.curves;
        values_.push_back({value, {reader.read(x), reader.read(y), reader.read(z)}});
    }
}

void Animated::list_curves(std::vector<const Curve*>& curves) const {
    for (const LoadedValue& value : values_) {
        for (const Curve& curve : value.curves) {
            if (!curve.keys.empty()) curves.push_back(&curve);
        }
        const Curve& weight = take_.layers[value.source.layer].weight_curve;
        if (!weight.keys.empty()) curves.push_back(&weight);
    }
}

Vec3 Animated::at(double seconds) {
    const double time = take_.timeline.start + seconds;
    Vec3 result = stored_;
    for (auto& [value, curves, next_keys] : values_) {
        const Layer& layer = take_.layers[value.layer];
        Vec3 own = result;
        if (value.layer > 0 && layer.mode == Layer::Mode::additive) {
            own = Vec3(kind_ == Kind::scale && layer.multiplies_scale ? 1 : 0);
        }
        for (int axis = 0; axis < 3; ++axis) {
            own[axis] = curves[axis].keys.empty() ? value.unkeyed[axis].value_or(own[axis])
                                                  : curves[axis].at(time, next_keys[axis]);
        }
        result = value.layer == 0 ? own : combine(result, own, layer, time);
    }
    return result;
}

Vec3 Animated::combine(const Vec3& below, const Vec3& own, const Layer& layer, double time) const {
    if (layer.mode == Layer::Mode::replace) return own;
    const double percent =
        layer.weight_curve.keys.empty() ? layer.weight_percent : layer.weight_curve.at(time);
    const double weight = std::clamp(percent / 100, 0.0, 1.0);
    const bool adds = layer.mode == Layer::Mode::additive;

    if (kind_ == Kind::rotation && layer.composes_rotation) {
        const Quat lower = from_euler(glm::radians(below), order_);
        const Quat upper = from_euler(glm::radians(own), order_);
        const Quat mixed = adds ? lower * glm::slerp(no_rotation, upper, weight)
                                : glm::slerp(lower, upper, weight);
        return glm::degrees(to_euler(mixed, order_));
    }
    if (kind_ == Kind::scale && layer.multiplies_scale) {
        return (adds ? below : power(below, 1 - weight)) * power(own, weight);
    }
    return below * (adds ? 1 : 1 - weight) + own * weight;
}

}  // namespace sinew::fbx
