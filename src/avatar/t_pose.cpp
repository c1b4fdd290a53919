#include "avatar/t_pose.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "animation/figure.hpp"
#include "animation/tracks.hpp"
#include "avatar/bones.hpp"
#include "avatar/expressions.hpp"
#include "edit/space.hpp"
#include "edit/vrm_properties.hpp"
#include "model/math.hpp"
#include "pose/clip_queries.hpp"
#include "sinew/model/error.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/joint_goals.hpp"

namespace sinew::avatar {
namespace {

/// For some nodes, the rotation in the world from the figure's rest pose to the T-pose.
using Corrections = std::map<Index, Quat>;

void straighten_leg(const Figure& figure, const Humanoid::Limb& leg, Corrections& corrections) {
    for (const Index node : {leg.upper, leg.lower, leg.end})
        corrections[node] = glm::conjugate(figure.part_at_rest[node]);
    if (leg.toes == no_index) return;
    Quat& foot = corrections[leg.end];
    const Vec3 toes = foot * (figure.place(leg.toes) - figure.place(leg.end));
    if (toes.z > 0.3 * glm::length(toes))
        foot = rotation_between({toes.x, 0, toes.z}, {0, 0, 1}) * foot;
}

/// `outward` is +X or -X. The elbow bends forward, the palm faces down, and the thumb lies half way
/// between the fingers and the front.
void straighten_arm(const Figure& figure, const Humanoid::Limb& arm, const Vec3& outward,
                    Corrections& corrections) {
    const Vec3 front(0, 0, 1);
    const Quat level = bone_frame(outward, glm::cross(outward, front));
    for (const Index node : {arm.upper, arm.lower, arm.end})
        corrections[node] = level * glm::conjugate(figure.part_at_rest[node]);

    // Knuckles tell how the hand lies. Without them it is taken to continue the forearm.
    std::vector<Vec3> knuckles;
    for (const Humanoid::Finger& finger : std::span(arm.fingers).subspan(1)) {
        if (finger[0] != no_index) knuckles.push_back(figure.place(finger[0]));
    }
    if (knuckles.size() >= 2) {
        const Vec3 along = (knuckles.front() + knuckles.back()) / 2.0 - figure.place(arm.end);
        corrections[arm.end] =
            level *
            glm::conjugate(bone_frame(along, glm::cross(along, knuckles[0] - knuckles.back())));
    }
    for (const Humanoid::Finger& finger : arm.fingers) {
        const Vec3 wanted = &finger == arm.fingers.data() ? outward + front : outward;
        Quat correction = corrections[arm.end];
        for (std::size_t at = 0; at < 2 && std::max(finger[at], finger[at + 1]) != no_index; ++at) {
            const Vec3 bone = figure.place(finger[at + 1]) - figure.place(finger[at]);
            correction = rotation_between(correction * bone, wanted) * correction;
            corrections[finger[at]] = correction;
        }
    }
}

/// How far the posed figure must move to stand on the ground, over the origin or near it.
Vec3 step_to_origin(const Figure& figure, std::span<const Mat4> world) {
    const Humanoid& roles = figure.roles;
    double soles = std::min(world[roles.legs[0].end][3].y, world[roles.legs[1].end][3].y) -
                   figure.ankle_height;
    for (Index node = 0; figure.ankle_height == 0 && node < world.size(); ++node) {
        if (is_below(figure.character.nodes, node, roles.legs[0].end))
            soles = std::min(soles, world[node][3].y);
    }
    const Vec3 aside = middle_of(roles.legs, world) * Vec3(1, 0, 1);
    return Vec3(0, -soles, 0) - (glm::length(aside) > 0.25 * figure.leg_length ? aside : Vec3(0));
}

Pose find_t_pose(const Figure& figure, std::span<const Bone> bones) {
    const Humanoid& roles = figure.roles;
    Corrections corrections;
    for (const Index node : figure.spine)
        corrections[node] = glm::conjugate(figure.part_at_rest[node]);
    for (const std::size_t side : {0, 1}) {
        straighten_leg(figure, roles.legs[side], corrections);
        straighten_arm(figure, roles.arms[side], {side == 0 ? 1 : -1, 0, 0}, corrections);
    }

    // Each bone hangs from the one that VRM has above it, wherever the hierarchy has it.
    std::vector<JointGoal> goals(figure.world.size());
    std::map<Index, Vec3> places;
    for (const auto& [role, node, parent] : bones) {
        places[node] = figure.place(node);
        if (parent != no_index) {
            const Quat above = corrections.try_emplace(parent, no_rotation).first->second;
            corrections.try_emplace(node, above);
            places[node] = places[parent] + above * (figure.place(node) - figure.place(parent));
        }
        goals[node] = {glm::mat3_cast(corrections[node]) * Mat3(figure.world[node]), places[node]};
    }
    const std::vector<Node>& nodes = figure.character.nodes;
    Pose pose = figure.rest;
    const Vec3 step = step_to_origin(figure, meet_goals(nodes, goals, pose, figure.to_upright));
    for (const auto& [node, place] : places) goals[node].place = place + step;
    meet_goals(nodes, goals, pose, figure.to_upright);
    return pose;
}

/// How far below the ground its clips keep its feet, as when its origin is at its hips. It is 0
/// unless that is clear.
double depth_of_clips(const Figure& figure) {
    std::optional<double> depth;
    for (const Clip& clip : figure.character.clips) {
        double lowest = std::numeric_limits<double>::max();
        for (const double seconds : frame_times(clip, 32)) {
            const auto world = figure.posed(sample_pose(figure.character, clip, seconds));
            for (const Humanoid::Limb& leg : figure.roles.legs)
                lowest = std::min(lowest, world[leg.end][3].y - figure.ankle_height);
        }
        depth = std::min(depth.value_or(-lowest), -lowest);
    }
    return depth > 0.5 * figure.leg_length ? depth.value_or(0) : 0;
}

void stand_upright(Character& character, Report& report) {
    const Figure figure(character, find_humanoid(character), true);
    const double depth = depth_of_clips(figure);
    // Nothing that is meant as an avatar has legs of 20 m.
    const SpaceChange change{Mat3(figure.to_upright), figure.leg_length > 20 ? 0.01 : 1};
    if (change.axes != Mat3(1.0))
        report.note("vrm-facing", "rotated the character to stand along +Y and face +Z, for VRM");
    if (change.scale != 1)
        report.warn("vrm-scale", "took the character's unit for a centimetre, as VRM is in metres");
    change_space(character, change, change);
    if (depth == 0) return;
    add_top_node(character, {"ground", no_index, {{0, depth * change.scale, 0}}, NodeKind::helper},
                 std::vector(character.nodes.size(), true));
    report.note("vrm-ground", "raised the character, whose clips were below the ground, for VRM");
}

/// Gives a character settings that list its bones, and states them as its roles.
void list_bones(Character& character, const Settings& settings, std::span<const Bone> bones) {
    nlohmann::json made = settings.root().raw();
    nlohmann::json& main = made["extensions"][avatar_extension];
    if (!settings.root()) {
        main["expressions"] = expressions_for_morphs(character);
        // Engines bind a VRM's bones by their names.
        for (const Bone& bone : bones) {
            std::string& name = character.nodes[bone.node].name;
            if (name.empty() || std::ranges::count(character.nodes, name, &Node::name) > 1)
                name += '_' + bone.role;
        }
    }
    const NodeFinder finder(character.nodes);
    nlohmann::json& listed = main["humanoid"]["humanBones"] = nlohmann::json::object();
    for (const Bone& bone : bones) listed[bone.role]["node"] = finder.unique_name(bone.node);
    store_settings(character, made);
    state_roles(character, Settings(character));
}

}  // namespace

void face_forward(Character& character, Report& report) {
    if (!faces_backward(character)) return;
    change_space(character, {half_turn}, {half_turn});
    report.note("vrm-facing", "rotated the character by a half turn, from VRM 0.x's -Z to face +Z");
}

void stand_in_t_pose(Character& character, Report& report) {
    const bool is_standing = is_in_vrm_pose(character);
    const Settings settings(character);
    if (character.stated_roles.empty()) state_roles(character, settings);
    const std::vector<Bone> bones = find_bones(character, settings);
    if (const std::vector<std::string> missing = missing_bones(bones); !missing.empty()) {
        throw Error(ErrorCode::mismatch,
                    fmt::format("VRM needs a humanoid, and no joint was found for {}",
                                fmt::join(missing, ", ")),
                    "Name those joints in a file for --map, or write .glb.");
    }
    face_forward(character, report);
    if (is_standing) return;

    list_bones(character, settings, bones);
    stand_upright(character, report);
    const Figure figure(character, find_humanoid(character), true);
    replace_stored_pose(character, find_t_pose(figure, find_bones(character, Settings(character))));
    // New settings are in the space that it has now.
    if (!settings.root()) set_vrm_space(character, Mat3(1.0));
    report.note("vrm-t-pose", "made a T-pose the stored pose, for VRM");
}

}  // namespace sinew::avatar
