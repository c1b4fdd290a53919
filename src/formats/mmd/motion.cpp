#include "formats/mmd/motion.hpp"

#include <algorithm>

#include "animation/bake.hpp"
#include "animation/bezier.hpp"
#include "animation/tracks.hpp"
#include "base/messages.hpp"
#include "formats/mmd/rig_pose.hpp"

namespace sinew::mmd {
namespace {

/// How far a value has gone when `share` of the time has.
double ease(const Easing& easing, double share) {
    const auto [x1, y1, x2, y2] = easing;
    if (x1 == y1 && x2 == y2) return share;
    return bezier(0, y1, y2, 127, bezier_parameter(share, x1 / 127.0, 1 - x2 / 127.0)) / 127;
}

BoneKey interpolate(const BoneKey& from, const BoneKey& to, double share) {
    BoneKey key = from;
    for (int axis = 0; axis < 3; ++axis) {
        if (const double change = to.move.translation[axis] - from.move.translation[axis];
            change != 0)
            key.move.translation[axis] += change * ease(to.easings.at(axis), share);
    }
    if (from.move.rotation != to.move.rotation)
        key.move.rotation =
            glm::slerp(from.move.rotation, to.move.rotation, ease(to.easings[3], share));
    return key;
}

double interpolate(double from, double to, double share) {
    return from + (to - from) * share;
}

bool interpolate(bool from, bool /*to*/, double /*share*/) {
    return from;
}

template <class Value>
Value value_on(const Track<Value>& track, std::uint32_t frame) {
    const auto to = track.upper_bound(frame);
    if (to == track.begin()) return to->second;
    const auto from = std::prev(to);
    if (to == track.end() || from->first == frame) return from->second;
    return interpolate(from->second, to->second,
                       static_cast<double>(frame - from->first) / (to->first - from->first));
}

Controls controls_on(const Motion& motion, const Rig& rig, std::uint32_t frame) {
    Controls controls(rig);
    for (const auto& [bone, track] : motion.bones)
        controls.bones[bone] = value_on(track, frame).move;
    for (const auto& [morph, track] : motion.morphs)
        controls.morphs[morph] = value_on(track, frame);
    for (const auto& [bone, track] : motion.ik_switches)
        controls.ik_is_on[bone] = value_on(track, frame);
    return controls;
}

/// The first and the last, and all of each span in which something changes.
std::vector<std::uint32_t> frames_to_bake(const Motion& motion, Budget& budget) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> spans{
        {0, 0}, {motion.last_frame, motion.last_frame}};
    const auto add = [&](const auto& tracks) {
        for (const auto& [index, track] : tracks) {
            for (auto from = track.begin(), to = std::next(from); to != track.end(); from = to++) {
                if (from->second != to->second) spans.emplace_back(from->first, to->first);
            }
        }
    };
    add(motion.bones);
    add(motion.morphs);
    add(motion.ik_switches);
    std::ranges::sort(spans);
    std::vector<std::uint32_t> frames;
    std::uint64_t next = 0;
    for (const auto& [first, last] : spans) {
        for (next = std::max<std::uint64_t>(next, first); next <= last; ++next) {
            budget.spend(1, 64, "baking the motion");
            frames.push_back(static_cast<std::uint32_t>(next));
        }
    }
    return frames;
}

/// Returns the bytes by which the keys grew.
template <class Value>
std::size_t grow_keys(Keys<Value>& keys, double time, const Value& value) {
    const std::size_t before = keys.times.size();
    append_key(keys, time, value);
    return (keys.times.size() - before) * (sizeof time + sizeof value);
}

void add_visibility(const Track<bool>& visibility, Clip& clip) {
    if (std::ranges::all_of(visibility, [](const auto& key) { return key.second; })) return;
    Keys<double> keys{Interpolation::step};
    for (const auto& [frame, is_visible] : visibility) {
        keys.times.push_back(frame / frames_per_second);
        keys.values.push_back(is_visible ? 1 : 0);
    }
    clip.visibility_tracks.push_back({0, std::move(keys)});
}

}  // namespace

void bake_motion(const Motion& motion, const Rig& rig, Character& character, Input& input) {
    Clip clip{path_text(input.path().stem()), frames_per_second,
              motion.last_frame / frames_per_second};
    std::vector<NodeTrack> tracks(rig.bones.size());
    std::vector<Keys<double>> weights(rig.morphs.size());
    for (const std::uint32_t frame : frames_to_bake(motion, input.budget())) {
        const double time = frame / frames_per_second;
        const RigPose pose(rig, controls_on(motion, rig, frame), input.budget());
        std::size_t bytes = 0;
        for (Index bone = 0; bone < tracks.size(); ++bone) {
            const BoneMove move = pose.bone(bone);
            bytes +=
                grow_keys(tracks[bone].translation, time,
                          character.nodes[bone].local.translation + to_sinew(move.translation));
            bytes +=
                grow_keys(tracks[bone].rotation, time, to_sinew(glm::normalize(move.rotation)));
        }
        for (Index morph = 0; morph < weights.size(); ++morph)
            bytes += grow_keys(weights[morph], time, pose.morph(morph));
        input.budget().spend(bytes, 1, "baking the motion");
    }
    clip.node_tracks = finish_tracks(character.nodes, std::move(tracks));
    // A motion may hold the rest pose, and `add_clips` drops a clip that has no track.
    if (clip.node_tracks.empty() && !motion.bones.empty())
        clip.node_tracks = {
            {motion.bones.begin()->first, {}, {Interpolation::linear, {0}, {no_rotation}}}};

    Index shape = 0;
    for (Index morph = 0; morph < weights.size(); ++morph) {
        Keys<double>& keys = weights[morph];
        finish_keys(keys);
        const bool is_used = keys.values != std::vector{0.0};
        if (rig.morphs[morph].kind == RigMorph::Kind::vertex) {
            if (is_used) clip.morph_tracks.push_back({0, shape, std::move(keys)});
            ++shape;
        } else if (is_used && rig.morphs[morph].kind == RigMorph::Kind::other) {
            input.report().warn("mmd-morph-keys",
                                "left out the keys of morphs of UVs, materials and physics");
        }
    }
    add_visibility(motion.visibility, clip);
    character.clips.push_back(std::move(clip));
}

}  // namespace sinew::mmd
