#pragma once

#include <algorithm>
#include <cstring>

#include "sinew/runtime/animation.hpp"

/// The parts of a pose that do not change with time.
namespace sinew::runtime {

inline bool has_room(const Asset& asset, Pose pose) {
    return pose.locals.size() >= asset.stored_locals.size() &&
           pose.morph_weights.size() >= asset.stored_morph_weights.size();
}

/// The nodes' parts, as the `target` of a track or a constant counts them.
inline Float4* targets_of(Pose pose) {
    static_assert(sizeof(Transform) == targets_per_node * sizeof(Float4));
    return reinterpret_cast<Float4*>(pose.locals.data());
}

inline void put_stored_parts(const Asset& asset, Pose pose) {
    // This uses the processor's widest stores, which a plain loop does not.
    if (!asset.stored_locals.empty())
        std::memcpy(pose.locals.data(), asset.stored_locals.data(),
                    asset.stored_locals.size_bytes());
    std::ranges::copy(asset.stored_morph_weights, pose.morph_weights.begin());
}

/// The stored pose, with the clip's constants over it.
inline void put_still_parts(const Asset& asset, const Clip& clip, Pose pose) {
    put_stored_parts(asset, pose);
    const std::size_t first_morph = asset.parents.size() * targets_per_node;
    for (const Constant& constant : clip.constants) {
        if (constant.target < first_morph) {
            targets_of(pose)[constant.target] = constant.value;
        } else {
            pose.morph_weights[constant.target - first_morph] = constant.value.x;
        }
    }
}

}  // namespace sinew::runtime
