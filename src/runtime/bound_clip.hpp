#pragma once

#include <optional>
#include <vector>

#include "runtime/keys.hpp"
#include "runtime/retargeting.hpp"
#include "runtime/target_set.hpp"
#include "sinew/runtime/binding.hpp"

namespace sinew::runtime {

/// What all the clips of one binding share.
struct Binding::Map {
    const Asset* character = nullptr;
    const Asset* library = nullptr;

    /// Tracks are decoded into a pose of the character or, when retargeting, of `whole->source`.
    /// For each of the library's targets, that pose's, or `no_index` if it is not needed.
    std::vector<std::uint32_t> targets;
    /// That pose before any clip's constants and tracks are put over it.
    std::vector<Transform> locals;
    std::vector<float> morph_weights;
    /// For each node of that pose, the library's node that moves it, or `no_index`.
    std::vector<std::uint32_t> sources;

    std::optional<Retargeting> whole;
    std::optional<Retargeting> pelvis;  ///< Only what root motion needs.

    /// Unless retargeting, where `locals` and `morph_weights` are not the character's stored pose.
    std::vector<Constant> differences;
};

struct BoundClip::Data {
    using Map = Binding::Map;

    /// Null if it is empty.
    static const Data* of(const BoundClip& clip) { return clip.data_.get(); }

    std::shared_ptr<const Map> map;
    const Clip* clip = nullptr;
    Float3 origin{};  ///< For retargeting. See `HumanoidTable::clip_origins`.

    /// The clip's own, less those that are not needed, and with the map's targets.
    std::vector<Track> tracks;
    std::vector<Constant> constants;
    std::vector<SegmentKeys> segments;  ///< Empty if every track is needed.
    ClipView view;                      ///< Of those, and of the library's keys.

    TargetSet moved;  ///< The parts of the character's nodes that may leave their stored values.
};

}  // namespace sinew::runtime
