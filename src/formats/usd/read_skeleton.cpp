#include <fmt/format.h>

#include "animation/bake.hpp"
#include "animation/matrix_nodes.hpp"
#include "base/messages.hpp"
#include "formats/usd/own_data.hpp"
#include "formats/usd/scene.hpp"
#include "model/math.hpp"
#include "pose/clip_queries.hpp"

namespace sinew::usd {
namespace {

/// One array of a SkelAnimation, taken apart into its items.
template <class Value>
struct AnimatedArray {
    std::vector<Value> stored;      ///< None if it has no default.
    std::vector<Keys<Value>> keys;  ///< None if it has no value of the right length.
};

template <class Value>
std::vector<Value> animation_values(const Stage& stage, const Json& value) {
    if constexpr (std::is_same_v<Value, Quat>) {
        std::vector<Quat> rotations;
        for (const glm::dvec4& parts : stage.reals<glm::dvec4>(value))
            rotations.push_back(glm::normalize(Quat(parts.w, parts.x, parts.y, parts.z)));
        return rotations;
    } else {
        return stage.reals<Value>(value);
    }
}

/// USD lets the weights of blend shapes be too few or too many, but not the parts of joints.
template <class Value>
AnimatedArray<Value> read_array(Scene& scene, const Prim& animation, std::string_view name,
                                std::size_t count) {
    constexpr bool takes_any_length = std::is_same_v<Value, double>;
    const Json attribute = animation[name];
    AnimatedArray<Value> array{animation_values<Value>(scene.stage, attribute["default"])};
    if (takes_any_length) array.stored.resize(count);
    if (array.stored.size() != count) array.stored.clear();
    std::vector<Stage::Sample> samples = scene.stage.samples(attribute);
    if (samples.empty()) samples.push_back({0, attribute["default"]});
    scene.input.budget().spend(count, sizeof(Keys<Value>) + samples.size() * sizeof(Value),
                               "its animation");
    std::size_t last_length = 0;
    for (const auto& [seconds, value] : samples) {
        std::vector<Value> values = animation_values<Value>(scene.stage, value);
        if (!takes_any_length && values.size() != count) {
            scene.lose("skipped-animation", animation,
                       fmt::format("lacks {} for its joints, and USD then plays nothing", name));
            continue;
        }
        // An array is held until a sample of another length.
        const bool jumps = std::exchange(last_length, values.size()) != values.size();
        values.resize(count);
        array.keys.resize(count);
        for (std::size_t item = 0; item < count; ++item) {
            Keys<Value>& keys = array.keys[item];
            if (jumps && !keys.empty() && seconds - jump_seconds > keys.times.back())
                append_key(keys, seconds - jump_seconds, Value(keys.values.back()));
            append_key(keys, seconds, values[item]);
        }
    }
    for (Keys<Value>& keys : array.keys) finish_keys(keys);
    return array;
}

struct JointMotion {
    std::optional<Transform> stored;
    NodeTrack track;
};

/// By path, since an animation has any of the joints, in any order.
std::map<std::string_view, JointMotion> read_joint_motions(Scene& scene, const Prim& animation) {
    const std::vector<std::string_view> paths = tokens_of(animation["joints"]);
    if (paths.empty() ||
        !(animation["translations"] || animation["rotations"] || animation["scales"]))
        return {};
    auto translations = read_array<Vec3>(scene, animation, "translations", paths.size());
    auto rotations = read_array<Quat>(scene, animation, "rotations", paths.size());
    auto scales = read_array<Vec3>(scene, animation, "scales", paths.size());
    if (translations.keys.empty() || rotations.keys.empty() || scales.keys.empty()) return {};
    std::map<std::string_view, JointMotion> motions;
    for (std::size_t at = 0; at < paths.size(); ++at) {
        JointMotion& motion = motions[paths[at]];
        if (!translations.stored.empty() && !rotations.stored.empty() && !scales.stored.empty())
            motion.stored = {translations.stored[at], rotations.stored[at], scales.stored[at]};
        motion.track = {no_index, std::move(translations.keys[at]), std::move(rotations.keys[at]),
                        std::move(scales.keys[at])};
    }
    return motions;
}

void read_channels(Scene& scene, const Prim& animation, Skeleton& skeleton) {
    const std::vector<std::string_view> names = tokens_of(animation["blendShapes"]);
    auto weights = read_array<double>(scene, animation, "blendShapeWeights", names.size());
    for (std::size_t at = 0; at < weights.keys.size(); ++at) {
        skeleton.channels[names[at]] = {weights.stored[at], std::move(weights.keys[at])};
    }
}

/// A joint's parent is the nearest joint on its path, which need not be the one just above it.
std::vector<Index> joint_parents(const Prim& prim, std::span<const std::string_view> paths,
                                 const Skeleton& skeleton) {
    std::vector<Index> parents;
    for (std::string_view path : paths) {
        Index parent = no_index;
        while (parent == no_index && path.find('/') != std::string_view::npos) {
            path = path.substr(0, path.rfind('/'));
            const auto found = skeleton.joint_of_path.find(path);
            if (found != skeleton.joint_of_path.end()) parent = found->second;
        }
        if (parent != no_index && parent > parents.size()) {
            throw damaged("the joint " + in_quotes(path) + " comes after its child",
                          Place::at_item(std::string(prim.path)));
        }
        parents.push_back(parent);
    }
    return parents;
}

/// The rest pose is local, and the bind pose, which stands in for a missing one, is not.
std::vector<Mat4> rest_matrices(Scene& scene, const Prim& prim, std::span<const Index> parents,
                                std::span<const Mat4> binds) {
    std::vector<Mat4> rests = scene.stage.matrices(still_value(prim["restTransforms"]));
    if (rests.size() == parents.size()) return rests;
    scene.input.report().warn(
        "no-rest-pose", in_quotes(prim.path) + " lacks a rest pose, so it rests as it was bound");
    rests.assign(parents.size(), Mat4(1.0));
    for (std::size_t joint = 0; joint < binds.size(); ++joint) {
        const Index parent = parents[joint];
        rests[joint] =
            parent == no_index ? binds[joint] : inverse_or_identity(binds[parent]) * binds[joint];
    }
    return rests;
}

Index add_animated_joint(Scene& scene, Node node, const Mat4& rest, JointMotion motion) {
    node.local = motion.stored.value_or(Transform::from_matrix(rest));
    NodeTrack& track = motion.track;
    const auto drop_if_stored = [](auto& keys, const auto& stored) {
        if (keys.values.size() == 1 && keys.values[0] == stored) keys = {};
    };
    drop_if_stored(track.translation, node.local.translation);
    drop_if_stored(track.rotation, node.local.rotation);
    drop_if_stored(track.scale, node.local.scale);
    const auto index = static_cast<Index>(scene.character.nodes.size());
    track.node = index;
    if (!track.translation.empty() || !track.rotation.empty() || !track.scale.empty())
        scene.clip().node_tracks.push_back(std::move(track));
    scene.character.nodes.push_back(std::move(node));
    return index;
}

}  // namespace

Skeleton read_skeleton(Scene& scene, const Prim& prim, Index frame) {
    Skeleton skeleton{frame};
    const std::vector<std::string_view> paths = tokens_of(prim["joints"]);
    for (Index joint = 0; joint < paths.size(); ++joint)
        skeleton.joint_of_path[paths[joint]] = joint;
    const std::vector<Index> parents = joint_parents(prim, paths, skeleton);
    std::vector<Mat4> binds = scene.stage.matrices(still_value(prim["bindTransforms"]));
    if (binds.size() != paths.size()) binds.clear();
    for (const Mat4& bind : binds) skeleton.inverse_binds.push_back(inverse_or_identity(bind));
    const std::vector<Mat4> rests = rest_matrices(scene, prim, parents, binds);

    std::map<std::string_view, JointMotion> motions;
    const Json source = prim.inherited_targets("skel:animationSource");
    if (const Prim* animation = scene.stage.target(source, "SkelAnimation")) {
        motions = read_joint_motions(scene, *animation);
        read_channels(scene, *animation, skeleton);
    } else if (source.size() > 0) {
        scene.lose("skipped-animation", prim, "plays an animation that is not there");
    }

    const std::vector<std::string_view> names = tokens_of(prim["jointNames"]);
    for (Index joint = 0; joint < paths.size(); ++joint) {
        const std::string_view path = paths[joint];
        const Json own = prim.own["joints"][path];
        const Index parent = parents[joint] == no_index ? frame : skeleton.nodes[parents[joint]];
        const auto motion = motions.extract(path);
        const bool is_still = !motion || !moves(motion.mapped().track);
        if (own["is_rebind"].flag() && is_still && parents[joint] != no_index && !binds.empty()) {
            skeleton.nodes.push_back(parent);
            skeleton.inverse_binds[joint] = rests[joint] * skeleton.inverse_binds[joint];
            continue;
        }
        const std::string_view name =
            names.size() == paths.size() ? names[joint] : path.substr(path.rfind('/') + 1);
        const Node node{std::string(own["name"].text(name)),
                        parent,
                        {},
                        own["kind"].choice(node_kind_words, NodeKind::bone),
                        scene.stage.file.properties(own)};
        skeleton.nodes.push_back(
            motion ? add_animated_joint(scene, node, rests[joint], std::move(motion.mapped()))
                   : add_matrix_node(scene.character, node, rests[joint], {}));
    }
    return skeleton;
}

}  // namespace sinew::usd
