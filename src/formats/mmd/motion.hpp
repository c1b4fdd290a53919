#pragma once

#include <array>
#include <map>

#include "formats/input.hpp"
#include "formats/mmd/rig.hpp"

namespace sinew::mmd {

inline constexpr double frames_per_second = 30;

/// The inner points x1, y1, x2, y2 of a Bezier curve from (0, 0) to (127, 127).
using Easing = std::array<std::uint8_t, 4>;

struct BoneKey {
    BoneMove move;
    std::array<Easing, 4> easings{};  ///< Of the span that ends here: x, y, z and rotation.

    /// Whether a span between the two is still.
    bool operator==(const BoneKey& other) const { return move == other.move; }
};

/// Keys by frame. There is at least one, and the first and the last hold before and after them.
template <class Value>
using Track = std::map<std::uint32_t, Value>;

/// A motion for one rig. Tracks are by the index of their bone or morph.
struct Motion {
    std::map<Index, Track<BoneKey>> bones;
    std::map<Index, Track<double>> morphs;
    std::map<Index, Track<bool>> ik_switches;
    Track<bool> visibility;  ///< It may be empty.
    std::uint32_t last_frame = 0;
};

/// Gives `character`, which has the rig's nodes and its empty mesh, the motion as a clip.
void bake_motion(const Motion& motion, const Rig& rig, Character& character, Input& input);

}  // namespace sinew::mmd
