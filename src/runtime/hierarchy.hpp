#pragma once

#include "sinew/runtime/asset.hpp"

/// Small questions about an asset.
namespace sinew::runtime {

/// Whether both nodes are there, and `node` is `top` or below it.
inline bool is_at_or_below(const Asset& asset, std::uint32_t node, std::uint32_t top) {
    if (node >= asset.parents.size()) return false;
    while (node > top && node != no_index) node = asset.parents[node];
    return node == top && node != no_index;
}

/// It is past the last of the asset's clips if `clip` is another's.
inline std::size_t index_of(const Asset& asset, const Clip& clip) {
    return (reinterpret_cast<std::uintptr_t>(&clip) -
            reinterpret_cast<std::uintptr_t>(asset.clips.data())) /
           sizeof(Clip);
}

inline bool owns(const Asset& asset, const Clip& clip) {
    const std::size_t index = index_of(asset, clip);
    return index < asset.clips.size() && &asset.clips[index] == &clip;
}

inline Float3 direction_of(Axis axis) {
    constexpr Float3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    return axes[static_cast<std::size_t>(axis)];
}

}  // namespace sinew::runtime
