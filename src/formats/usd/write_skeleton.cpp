#include "formats/usd/own_data.hpp"
#include "formats/usd/time_samples.hpp"
#include "formats/usd/writer.hpp"

namespace sinew::usd {
namespace {

/// One array of the animation. It has no default, so that the default pose is the rest pose.
template <class Value>
void write_joint_array(Writer& writer, std::string_view declaration,
                       std::span<const RigJoint* const> joints, Keys<Value> NodeTrack::*part,
                       Value Transform::*stored) {
    const bool is_scale = declaration.ends_with("scales");
    const Keys<Value> none;
    const auto keys_of = [&](const RigJoint* joint) -> const Keys<Value>& {
        return joint->track == nullptr || (is_scale && !joint->scales) ? none : joint->track->*part;
    };
    TimeSamples times(*writer.clip);
    for (const RigJoint* joint : joints) times.add(keys_of(joint));
    bool is_rounded = false;
    writer.layer.set_samples(declaration, times.samples(joints.size()), [&](double seconds) {
        std::vector<Value> values;
        for (const RigJoint* joint : joints) {
            values.push_back(sample_or(keys_of(joint), seconds, joint->stored.*stored));
            if constexpr (std::is_same_v<Value, Vec3>) {
                if (!is_scale) continue;
                is_rounded = is_rounded || !fits_half_precision(values.back());
                values.back() = to_half_precision(values.back());
            }
        }
        return values;
    });
    if (is_rounded)
        writer.report.note(
            "half-precision",
            "rounded keys of scale by up to 0.05%, since UsdSkel has them in half precision");
}

void write_joint_motion(Writer& writer) {
    std::vector<const RigJoint*> joints;
    std::vector<std::string_view> paths;
    for (const RigJoint& joint : writer.rig.joints) {
        if (!joint.is_in_animation) continue;
        joints.push_back(&joint);
        paths.push_back(joint.path);
    }
    if (joints.empty()) return;
    writer.layer.set("uniform token[] joints", paths);
    write_joint_array(writer, "float3[] translations", joints, &NodeTrack::translation,
                      &Transform::translation);
    write_joint_array(writer, "quatf[] rotations", joints, &NodeTrack::rotation,
                      &Transform::rotation);
    write_joint_array(writer, "half3[] scales", joints, &NodeTrack::scale, &Transform::scale);
}

void write_morph_motion(Writer& writer) {
    Identifiers identifiers;
    std::vector<std::string> names;
    std::vector<double> stored;
    std::vector<std::size_t> first_channel;
    for (const Mesh& mesh : writer.character.meshes) {
        first_channel.push_back(names.size());
        std::vector<std::string>& channels = writer.channels.emplace_back();
        for (const Morph& morph : mesh.morphs) {
            names.push_back(channels.emplace_back(identifiers.make(morph.name)));
            stored.push_back(morph.weight);
        }
    }
    if (names.empty()) return;
    writer.layer.set("uniform token[] blendShapes", names);
    writer.layer.set("float[] blendShapeWeights", stored);
    if (writer.clip == nullptr || writer.clip->morph_tracks.empty()) return;

    TimeSamples times(*writer.clip);
    for (const MorphTrack& track : writer.clip->morph_tracks) times.add(track.weight);
    writer.layer.set_samples(
        "float[] blendShapeWeights", times.samples(names.size()), [&](double seconds) {
            std::vector<double> weights = stored;
            for (const MorphTrack& track : writer.clip->morph_tracks) {
                double& weight = weights[first_channel[track.mesh] + track.morph];
                weight = sample_or(track.weight, seconds, weight);
            }
            return weights;
        });
}

nlohmann::json describe_joint(const RigJoint& joint, const Character& character) {
    if (joint.is_rebind) return {{"is_rebind", true}};
    if (joint.node == no_index) return {{"kind", "helper"}};
    const Node& node = character.nodes[joint.node];
    nlohmann::json own = own_data(node.properties);
    if (joint.path.substr(joint.path.rfind('/') + 1) != node.name) own["name"] = node.name;
    if (node.kind != NodeKind::bone)
        own["kind"] = node_kind_words.at(static_cast<std::size_t>(node.kind));
    return own;
}

}  // namespace

void write_skeleton(Writer& writer) {
    PrimHeader header{.type = "Skeleton", .identifier = "Skeleton", .schemas = {"SkelBindingAPI"}};
    std::vector<std::string_view> paths;
    std::vector<Mat4> binds;
    std::vector<Mat4> rests;
    for (const RigJoint& joint : writer.rig.joints) {
        paths.push_back(joint.path);
        binds.push_back(joint.bind);
        rests.push_back(joint.rest);
        nlohmann::json own = describe_joint(joint, writer.character);
        if (!own.empty()) header.own["joints"][joint.path] = std::move(own);
    }
    LayerText& layer = writer.layer;
    layer.open(header);
    layer.set("uniform token[] joints", paths);
    layer.set("uniform matrix4d[] bindTransforms", binds);
    layer.set("uniform matrix4d[] restTransforms", rests);
    const auto has_morphs = [](const Mesh& mesh) { return !mesh.morphs.empty(); };
    if (writer.clip != nullptr || std::ranges::any_of(writer.character.meshes, has_morphs)) {
        layer.line("rel skel:animationSource = <{}/Animation>", skeleton_path);
        layer.open({"SkelAnimation", "Animation"});
        if (writer.clip != nullptr) write_joint_motion(writer);
        write_morph_motion(writer);
        layer.close();
    }
    layer.close();
}

}  // namespace sinew::usd
