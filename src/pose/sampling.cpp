#include <algorithm>

#include "model/math.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew {
namespace {

template <class Value>
Value between(const Value& from, const Value& to, double share) {
    return from + (to - from) * share;
}

Quat between(const Quat& from, const Quat& to, double share) {
    return glm::slerp(from, to, share);
}

template <class Value>
Value sample_keys(const Keys<Value>& keys, double seconds) {
    const auto later = std::ranges::upper_bound(keys.times, seconds);
    if (later == keys.times.begin()) return keys.values.front();
    if (later == keys.times.end()) return keys.values.back();

    const auto to = static_cast<std::size_t>(later - keys.times.begin());
    const std::size_t from = to - 1;
    if (keys.interpolation == Interpolation::step) return keys.values[from];

    const double span = keys.times[to] - keys.times[from];
    const double t = (seconds - keys.times[from]) / span;
    if (keys.interpolation == Interpolation::linear) {
        return between(keys.values[from], keys.values[to], t);
    }
    const double u = 1 - t;
    return keys.values[from] * (u * u * (1 + 2 * t)) + keys.values[to] * (t * t * (1 + 2 * u)) +
           keys.out_slopes[from] * (span * t * u * u) + keys.in_slopes[to] * (-span * t * t * u);
}

template <class Value>
void apply(const Keys<Value>& keys, double seconds, Value& value) {
    if (!keys.empty()) value = sample(keys, seconds);
}

}  // namespace

double sample(const Keys<double>& keys, double seconds) {
    return sample_keys(keys, seconds);
}

Vec3 sample(const Keys<Vec3>& keys, double seconds) {
    return sample_keys(keys, seconds);
}

Quat sample(const Keys<Quat>& keys, double seconds) {
    return glm::normalize(sample_keys(keys, seconds));
}

Pose stored_pose(const Character& character) {
    Pose pose;
    pose.locals.reserve(character.nodes.size());
    for (const Node& node : character.nodes) pose.locals.push_back(node.local);
    for (const Mesh& mesh : character.meshes) {
        std::vector<double>& weights = pose.morph_weights.emplace_back();
        for (const Morph& morph : mesh.morphs) weights.push_back(morph.weight);
    }
    return pose;
}

Pose sample_pose(const Character& character, const Clip& clip, double seconds) {
    seconds = std::clamp(seconds, 0.0, clip.duration);
    Pose pose = stored_pose(character);
    for (const NodeTrack& track : clip.node_tracks) {
        Transform& local = pose.locals[track.node];
        apply(track.translation, seconds, local.translation);
        apply(track.rotation, seconds, local.rotation);
        apply(track.scale, seconds, local.scale);
    }
    for (const MorphTrack& track : clip.morph_tracks) {
        apply(track.weight, seconds, pose.morph_weights[track.mesh][track.morph]);
    }
    return pose;
}

std::vector<Mat4> world_matrices(const Character& character, const Pose& pose) {
    std::vector<Mat4> world;
    world.reserve(character.nodes.size());
    for (const Node& node : character.nodes) {
        const Mat4 local = pose.locals[world.size()].matrix();
        world.push_back(node.parent == no_index ? local : world[node.parent] * local);
    }
    return world;
}

}  // namespace sinew
