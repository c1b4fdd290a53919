#include "animation/tracks.hpp"

#include <algorithm>

#include "animation/clip_time.hpp"
#include "base/messages.hpp"
#include "pose/clip_queries.hpp"

namespace sinew {

std::vector<double> posing_times(const Clip& clip) {
    // Over an hour at 120 frames a second. A frame takes about 5 kB while it is worked on.
    constexpr std::size_t most_frames = 500'000;
    if (clip.duration * clip.rate > most_frames) {
        throw Error(ErrorCode::too_large,
                    "the clip " + in_quotes(clip.name) + " has over 500,000 frames",
                    "Cut it with `sinew convert --range` first.");
    }
    return frame_times(clip, most_frames + 2);
}

void append_pose(std::vector<NodeTrack>& tracks, double time, const Pose& pose) {
    tracks.resize(pose.locals.size());
    for (std::size_t node = 0; node < tracks.size(); ++node)
        append_key(tracks[node], time, pose.locals[node]);
}

std::vector<NodeTrack> finish_tracks(const std::vector<Node>& nodes,
                                     std::vector<NodeTrack> tracks) {
    const auto finish = [](auto& keys, const auto& stored) {
        if (keys.interpolation == Interpolation::linear) finish_keys(keys);
        if (!keys.empty() && !changes(keys) && key_distance(keys.values[0], stored) <= key_noise)
            keys = {};
    };
    for (Index node = 0; node < tracks.size(); ++node) {
        const Transform& stored = nodes[node].local;
        tracks[node].node = node;
        finish(tracks[node].translation, stored.translation);
        finish(tracks[node].rotation, stored.rotation);
        finish(tracks[node].scale, stored.scale);
    }
    std::erase_if(tracks, [](const NodeTrack& track) {
        return track.translation.empty() && track.rotation.empty() && track.scale.empty();
    });
    return tracks;
}

NodeTrack& track_for(Clip& clip, Index node) {
    const auto found = std::ranges::find(clip.node_tracks, node, &NodeTrack::node);
    return found != clip.node_tracks.end() ? *found
                                           : clip.node_tracks.emplace_back(NodeTrack{node});
}

void replace_stored_pose(Character& character, const Pose& pose) {
    // A pose that was found from matrices in floats is this far from an equal one.
    constexpr double same_value = 1e-4;
    for (Index node = 0; node < character.nodes.size(); ++node) {
        const auto replace = [&](auto part, auto keys_of) {
            auto& stored = character.nodes[node].local.*part;
            if (!(key_distance(stored, pose.locals[node].*part) > same_value)) return;
            for (Clip& clip : character.clips) {
                auto& keys = track_for(clip, node).*keys_of;
                if (keys.empty()) keys = {Interpolation::linear, {0}, {stored}};
            }
            stored = pose.locals[node].*part;
        };
        replace(&Transform::translation, &NodeTrack::translation);
        replace(&Transform::rotation, &NodeTrack::rotation);
        replace(&Transform::scale, &NodeTrack::scale);
    }
}

Transform similarity(const Mat4& matrix) {
    Transform parts = Transform::from_matrix(matrix);
    parts.scale = Vec3(std::cbrt(std::abs(glm::determinant(Mat3(matrix)))));
    return parts;
}

void transform_track(NodeTrack& track, const Transform& stored, const Transform& outer,
                     const Transform& inner) {
    if (track.rotation.empty()) append_key(track.rotation, 0, stored.rotation);
    if (track.scale.empty()) append_key(track.scale, 0, stored.scale);
    change_keys(track.translation,
                [&](const Vec3& key) { return outer.rotation * key * outer.scale; });
    for (Vec3& key : track.translation.values) key += outer.translation;
    change_keys(track.rotation,
                [&](const Quat& key) { return outer.rotation * key * inner.rotation; });
    change_keys(track.scale, [&](const Vec3& key) { return key * outer.scale * inner.scale; });
}

}  // namespace sinew
