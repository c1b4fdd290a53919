#pragma once

#include <algorithm>

#include "sinew/runtime/animation.hpp"

/// What blending and adding have in common.
namespace sinew::runtime {

/// Weights that total less than this are nothing: dividing by them could overflow.
inline constexpr float least_total = 1e-20F;

inline bool covers(const Asset& asset, ConstPose pose) {
    return pose.locals.size() >= asset.parents.size() &&
           pose.morph_weights.size() >= asset.stored_morph_weights.size();
}

inline bool covers(const Asset& asset, const Layer& layer) {
    return covers(asset, layer.pose) &&
           (layer.node_mask.empty() || layer.node_mask.size() >= asset.parents.size()) &&
           (layer.morph_mask.empty() ||
            layer.morph_mask.size() >= asset.stored_morph_weights.size());
}

/// 0 for what is not a number, too.
inline float at_least_zero(float value) {
    return value > 0 ? value : 0;
}

/// From 0 to `most`, likewise.
inline float up_to(float value, float most) {
    return value > 0 ? std::min(value, most) : 0;
}

inline float masked(float weight, std::span<const float> mask, std::size_t index) {
    return at_least_zero(weight) * (mask.empty() ? 1 : at_least_zero(mask[index]));
}

}  // namespace sinew::runtime
