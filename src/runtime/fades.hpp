#pragma once

#include <cmath>

#include "sinew/runtime/animation.hpp"

/// What the player's and the animator's fades have in common.
namespace sinew::runtime {

/// The mean of a share that rises evenly from `start` by `rise`, but stops at 1.
inline float mean_share(float start, float rise) {
    const float left = 1 - start;
    return rise <= left ? start + rise / 2 : 1 - left * left / (2 * rise);
}

inline Motion mixed(const Motion& a, const Motion& b, float share) {
    const auto mix = [share](float from, float to) { return std::lerp(from, to, share); };
    return {{mix(a.travel.x, b.travel.x), mix(a.travel.y, b.travel.y), mix(a.travel.z, b.travel.z)},
            mix(a.turn, b.turn)};
}

}  // namespace sinew::runtime
