#pragma once

#include <algorithm>
#include <cstring>

#include "runtime/keys.hpp"
#include "sinew/runtime/animation.hpp"

/// The parts of a pose that do not change with time.
namespace sinew::runtime {

inline bool has_room(const Asset& asset, Pose pose) {
    return pose.locals.size() >= asset.stored_locals.size() &&
           pose.morph_weights.size() >= asset.stored_morph_weights.size();
}

inline ConstPose stored_pose_of(const Asset& asset) {
    return {asset.stored_locals.span(), asset.stored_morph_weights.span()};
}

/// The nodes' parts, as the `target` of a track or a constant counts them.
inline Float4* targets_of(Pose pose) {
    static_assert(sizeof(Transform) == targets_per_node * sizeof(Float4));
    return reinterpret_cast<Float4*>(pose.locals.data());
}

inline void put_pose(ConstPose from, Pose pose) {
    // This uses the processor's widest stores, which a plain loop does not.
    if (!from.locals.empty())
        std::memcpy(pose.locals.data(), from.locals.data(), from.locals.size_bytes());
    std::ranges::copy(from.morph_weights, pose.morph_weights.begin());
}

/// `base`, with the clip's constants and tracks over it. The clip's targets are those of `base`,
/// and `pose` is as large.
void sample_over(const ConstPose& base, const ClipView& clip, float seconds, const Pose& pose);

}  // namespace sinew::runtime
