#include <set>
#include <utility>

#include <fmt/format.h>

#include "animation/tracks.hpp"
#include "avatar/animation.hpp"
#include "avatar/t_pose.hpp"
#include "base/messages.hpp"
#include "edit/vrm_properties.hpp"
#include "formats/vrm/vrm.hpp"
#include "formats/vrm/write_settings.hpp"
#include "model/math.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::vrm {
namespace {

/// The T-pose with no rest rotations or scales, as the simplest players expect. The bones come
/// first, each a child of its parent bone. Other joints only follow them.
std::vector<Node> make_plain_skeleton(const Character& character,
                                      std::span<const avatar::Bone> bones,
                                      std::span<const Mat4> rest) {
    std::vector<Node> plain;
    std::vector<Index> places(rest.size(), no_index);
    const auto add = [&](Index node, Index parent) {
        const bool is_root = parent == no_index;
        places[node] = static_cast<Index>(plain.size());
        plain.push_back({character.nodes[node].name,
                         is_root ? no_index : places[parent],
                         {Vec3(rest[node][3]) - (is_root ? Vec3(0) : Vec3(rest[parent][3]))},
                         character.nodes[node].kind});
    };
    for (const avatar::Bone& bone : bones) add(bone.node, bone.parent);
    const std::vector<bool> is_joint = joint_nodes(character);
    for (Index node = 0; node < rest.size(); ++node) {
        // With no skin to tell by, all that is below the hips is a joint.
        const bool counts = is_joint[node] || (character.instances.empty() &&
                                               is_below(character.nodes, node, bones[0].node));
        if (!counts || places[node] != no_index) continue;
        Index above = character.nodes[node].parent;
        while (above != no_index && places[above] == no_index)
            above = character.nodes[above].parent;
        add(node, above);
    }
    return plain;
}

/// For each bone, the node at which it points, or `no_index`.
std::vector<Index> bone_tips(std::span<const avatar::Bone> bones) {
    std::vector<Index> tips;
    for (const avatar::Bone& bone : bones) {
        const auto next = std::ranges::find(bones, bone.node, &avatar::Bone::parent);
        const bool branches =
            bone.role == "hips" || bone.role == "head" || bone.role.ends_with("Hand");
        tips.push_back(branches || next == bones.end() ? no_index : next->node);
    }
    return tips;
}

/// The first of `bones` is the hips, and each is the plain skeleton's node of its number.
std::vector<NodeTrack> bone_tracks(const Character& character, std::span<const avatar::Bone> bones,
                                   std::span<const Mat4> rest, const std::vector<Node>& plain) {
    const Clip& clip = character.clips[0];
    Pose pose;
    for (const Node& node : std::span(plain).first(bones.size())) pose.locals.push_back(node.local);
    std::vector<NodeTrack> tracks;
    std::vector<Quat> from_rest(bones.size());
    const std::vector<Index> tips = bone_tips(bones);
    for (const double seconds : posing_times(clip)) {
        const auto world = world_matrices(character, sample_pose(character, clip, seconds));
        for (std::size_t at = 0; at < bones.size(); ++at) {
            const Index node = bones[at].node;
            from_rest[at] = nearest_rotation(Mat3(world[node] * inverse_or_identity(rest[node])));
            // A joint between two bones, such as a second of the neck, can only rotate the first.
            if (const Index tip = tips[at]; tip != no_index && character.nodes[tip].parent != node)
                from_rest[at] = rotation_between(from_rest[at] * Vec3(rest[tip][3] - rest[node][3]),
                                                 Vec3(world[tip][3] - world[node][3])) *
                                from_rest[at];
            const Quat above = at == 0 ? no_rotation : from_rest[plain[at].parent];
            pose.locals[at].rotation = glm::conjugate(above) * from_rest[at];
        }
        pose.locals[0].translation = world[bones[0].node][3];
        append_pose(tracks, seconds, pose);
    }
    return finish_tracks(plain, std::move(tracks));
}

/// Says which motion the format cannot hold, and how far that leaves the bones from their places.
void report_other_motion(const Character& source, std::span<const avatar::Bone> bones,
                         const Character& motion, Report& report) {
    std::set<std::string> names;
    double worst = 0;
    for (const double seconds : posing_times(source.clips[0])) {
        const Pose pose = sample_pose(source, source.clips[0], seconds);
        const auto wanted = world_matrices(source, pose);
        const auto held = world_matrices(motion, sample_pose(motion, motion.clips[0], seconds));
        for (std::size_t at = 0; at < bones.size(); ++at)
            worst = std::max(worst, glm::distance(wanted[bones[at].node][3], held[at][3]));
        for (const NodeTrack& track : source.clips[0].node_tracks) {
            const Node& node = source.nodes[track.node];
            Transform local = pose.locals[track.node];
            if (std::ranges::count(bones, track.node, &avatar::Bone::node) > 0)
                local.rotation = node.local.rotation;
            if (max_difference(local.matrix(), node.local.matrix()) > 1e-4 &&
                track.node != bones[0].node && is_below(source.nodes, track.node, bones[0].node))
                names.insert(node.name);
        }
    }
    if (names.empty()) return;
    report.warn("vrma-motion-left-out",
                fmt::format("a .vrma cannot hold all of the motion of {}: the human bones below "
                            "take up any rotation, and are at most {:.1f} mm from their places",
                            list_names(std::vector(names.begin(), names.end()), 6), worst * 1000));
}

/// Moves the keys of a source's gaze to a node of `motion`, and returns that or `no_index`.
Index move_gaze(Character& source, const avatar::Settings& settings, Character& motion) {
    const Index gaze = settings.node(settings.main()["lookAt"]["node"]);
    if (gaze == no_index) return no_index;
    const auto node = static_cast<Index>(motion.nodes.size());
    motion.nodes.push_back({source.nodes[gaze].name, no_index, source.nodes[gaze].local});
    NodeTrack& track = track_for(source.clips[0], gaze);
    motion.clips[0].node_tracks.push_back(
        {.node = node, .rotation = std::exchange(track.rotation, {})});
    return node;
}

/// A weight is the X of its node's translation.
json add_expressions(const avatar::ExpressionKeys& all, Character& motion) {
    const auto along_x = [](const std::vector<double>& numbers) {
        std::vector<Vec3> vectors(numbers.size());
        std::ranges::transform(numbers, vectors.begin(), [](double x) { return Vec3(x, 0, 0); });
        return vectors;
    };
    json expressions;
    for (const auto& [name, keys] : all) {
        const auto node = static_cast<Index>(motion.nodes.size());
        motion.nodes.push_back({"expression_" + name});
        motion.clips[0].node_tracks.push_back(
            {node,
             {keys.interpolation, keys.times, along_x(keys.values), along_x(keys.in_slopes),
              along_x(keys.out_slopes)}});
        expressions[avatar::expression_group(name)][name]["node"] = node;
    }
    return expressions;
}

}  // namespace

void write_animation(const Character& character, Output& output) {
    Report& report = output.report;
    if (character.clips.empty()) {
        throw Error(ErrorCode::mismatch, "a .vrma is a clip, and there is none",
                    "Name a file with a clip too, or write .vrm.");
    }
    if (character.clips.size() > 1) {
        report.warn("clips-left-out",
                    fmt::format("a .vrma holds one clip: wrote {}; choose another with --clip",
                                in_quotes(character.clips[0].name)));
    }
    report.note("meshes-left-out", "a .vrma holds a skeleton alone: left out meshes",
                character.meshes.size());
    Character source = character;
    source.clips.resize(1);
    avatar::stand_in_t_pose(source, report);
    const avatar::Settings settings(source);
    std::vector<avatar::Bone> bones = avatar::find_bones(source, settings);
    // The gaze moves them.
    std::erase_if(bones, [](const avatar::Bone& bone) { return bone.role.ends_with("Eye"); });
    const std::vector<Mat4> rest = world_matrices(source, stored_pose(source));

    Character motion{.nodes = make_plain_skeleton(source, bones, rest),
                     .clips = source.clips,
                     .copyright = source.copyright};
    for (const Property::Value& meta : vrm_metas(source)) add_vrm_meta(motion, meta);
    Clip& clip = motion.clips[0];
    clip.node_tracks = bone_tracks(source, bones, rest, motion.nodes);
    clip.morph_tracks.clear();
    clip.visibility_tracks.clear();
    report_other_motion(source, bones, motion, report);
    const Index gaze = move_gaze(source, settings, motion);
    avatar::ExpressionKeys keys = avatar::take_expressions(source, report)[0];
    keys.merge(avatar::expressions_in(source, source.clips[0], report));
    const json expressions = add_expressions(keys, motion);

    for (Index at = 0; at < bones.size(); ++at) bones[at].node = at;
    gltf::write_extended(motion, output, [&](gltf::Asset& asset, const auto&, const auto&) {
        json& main = write_humanoid(avatar::animation_extension, bones, asset);
        if (!expressions.is_null()) main["expressions"] = expressions;
        if (gaze != no_index) main["lookAt"]["node"] = gaze;
    });
}

}  // namespace sinew::vrm
