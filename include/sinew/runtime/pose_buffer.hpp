#pragma once

#include <vector>

#include "sinew/runtime/animation.hpp"

namespace sinew::runtime {

/// A pose that owns its memory. Pass it wherever a `Pose` or a `ConstPose` is asked for.
struct PoseBuffer {
    /// Starts as the stored pose.
    explicit PoseBuffer(const Asset& asset)
        : locals(asset.stored_locals.begin(), asset.stored_locals.end()),
          morph_weights(asset.stored_morph_weights.begin(), asset.stored_morph_weights.end()) {}

    operator Pose() { return {locals, morph_weights}; }
    operator ConstPose() const { return {locals, morph_weights}; }

    std::vector<Transform> locals;
    std::vector<float> morph_weights;
};

}  // namespace sinew::runtime
