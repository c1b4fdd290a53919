#include <algorithm>
#include <random>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "pack/clips.hpp"
#include "pack/floats.hpp"
#include "pack/pack.hpp"
#include "ratio.hpp"
#include "sinew/formats/files.hpp"
#include "sinew/runtime/animation.hpp"

namespace sinew::bench {
namespace {

/// The baseline's keys for one part of one node, in single precision.
template <class Value>
struct PlainKeys {
    std::vector<float> times;
    std::vector<Value> values;

    /// Keeps one key of a part that never changes, or else the stored value.
    template <class Exact>
    PlainKeys(const Keys<Exact>& keys, const Exact& stored)
        : times(keys.times.begin(), keys.times.end()),
          values(keys.values.begin(), keys.values.end()) {
        if (values.empty()) values.emplace_back(stored);
        if (std::ranges::count(values, values[0]) == std::ssize(values)) times.clear();
    }

    [[nodiscard]] Value at(float seconds) const {
        const auto later = std::upper_bound(times.begin(), times.end(), seconds);
        if (later == times.begin()) return values.front();
        if (later == times.end()) return values.back();
        const auto to = static_cast<std::size_t>(later - times.begin());
        const float share = (seconds - times[to - 1]) / (times[to] - times[to - 1]);
        if constexpr (std::is_same_v<Value, glm::quat>) {
            return glm::slerp(values[to - 1], values[to], share);
        } else {
            return glm::mix(values[to - 1], values[to], share);
        }
    }
};

struct PlainNode {
    Index parent;
    PlainKeys<glm::vec3> translation;
    PlainKeys<glm::quat> rotation;
    PlainKeys<glm::vec3> scale;
};

std::vector<PlainNode> plain_nodes(const Character& character) {
    std::vector<NodeTrack> tracks(character.nodes.size());
    for (const NodeTrack& track : character.clips[0].node_tracks) tracks[track.node] = track;
    std::vector<PlainNode> nodes;
    for (const Node& node : character.nodes) {
        const NodeTrack& track = tracks[nodes.size()];
        nodes.push_back({node.parent,
                         {track.translation, node.local.translation},
                         {track.rotation, node.local.rotation},
                         {track.scale, node.local.scale}});
    }
    return nodes;
}

void plain_pose(const std::vector<PlainNode>& nodes, float seconds, std::vector<glm::mat4>& model) {
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const PlainNode& node = nodes[index];
        const glm::vec3 scale = node.scale.at(seconds);
        glm::mat4 local = glm::mat4_cast(node.rotation.at(seconds));
        for (int axis = 0; axis < 3; ++axis) local[axis] *= scale[axis];
        local[3] = glm::vec4(node.translation.at(seconds), 1);
        model[index] = node.parent == no_index ? local : model[node.parent] * local;
    }
}

Times benchmark_posing(const Character& character, const runtime::Asset& asset,
                       const std::string& what) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any_time(0, asset.clips[0].duration);
    std::vector<float> times(2000);
    for (float& time : times) time = any_time(random);

    const std::vector<PlainNode> nodes = plain_nodes(character);
    std::vector<glm::mat4> plain_model(nodes.size());
    std::vector<runtime::Transform> locals(nodes.size());
    std::vector<runtime::Matrix> model(nodes.size());
    const auto our_pose = [&](float seconds) {
        runtime::sample(asset, asset.clips[0], seconds, {locals, {}});
        runtime::local_to_model(asset, locals, model);
    };

    double difference = 0;
    for (const float time : times) {
        plain_pose(nodes, time, plain_model);
        our_pose(time);
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            const Mat4 miss = Mat4(plain_model[node]) - pack::widen(model[node]);
            for (const glm::dvec4 point : {glm::dvec4(0.1, 0, 0, 1), glm::dvec4(0, 0.1, 0, 1)})
                difference = std::max(difference, glm::length(miss * point));
        }
    }
    require_agreement(what, difference, pack::default_tolerance(character));

    const Times result = compare_times(
        [&] {
            for (const float time : times) plain_pose(nodes, time, plain_model);
        },
        [&] {
            for (const float time : times) our_pose(time);
        });
    print_row(fmt::format("{}, {} poses of {} nodes", what, times.size(), nodes.size()), result);
    return result;
}

}  // namespace

double run() {
    Report report;
    const Character character = read_character(corpus_file("fbx/files/walk.fbx"), report);
    const Bytes file = pack_character(character, report);
    const runtime::Asset& asset = pack::open_asset(file);

    return compare_on_each_target(
        [&](const std::string& target) { return benchmark_posing(character, asset, target); });
}

}  // namespace sinew::bench
