#include "formats/mmd/rig.hpp"

#include <algorithm>
#include <array>

#include "skeleton/unique_names.hpp"

namespace sinew::mmd {
namespace {

struct StandardBone {
    std::string_view name;
    std::string_view parent;
    Vec3 position;
};

// A figure of 1.6 m that faces -Z, with its arms 37 degrees below level.
constexpr std::array<StandardBone, 9> standard_trunk{{
    {"全ての親", "", {0, 0, 0}},             // Root
    {"センター", "全ての親", {0, 8, 0}},     // Centre
    {"グルーブ", "センター", {0, 8.2, 0}},   // A second centre, for bouncing
    {"腰", "グルーブ", {0, 12, 0.2}},        // Waist
    {"下半身", "腰", {0, 12.6, -0.2}},       // Pelvis
    {"上半身", "腰", {0, 12.6, -0.2}},       // Spine
    {"上半身2", "上半身", {0, 13.9, -0.2}},  // Chest
    {"首", "上半身2", {0, 16.3, 0.1}},       // Neck
    {"頭", "首", {0, 17.2, 0.1}},            // Head
}};

/// Those of the left side. A parent is on the same side, or else in the trunk.
constexpr std::array<StandardBone, 19> standard_limbs{{
    {"肩P", "上半身2", {0.25, 15.9, 0.1}},     // Shrugs without rotating the arm
    {"肩", "肩P", {0.25, 15.9, 0.1}},          // Clavicle
    {"肩C", "肩", {1.2, 15.6, 0.1}},           // Undoes the rotation of 肩P
    {"腕", "肩C", {1.2, 15.6, 0.1}},           // Upper arm
    {"腕捩", "腕", {2.4, 14.7, 0.1}},          // Its twist
    {"ひじ", "腕捩", {3.6, 13.8, 0.1}},        // Elbow
    {"手捩", "ひじ", {4.6, 13.05, 0.1}},       // Its twist
    {"手首", "手捩", {5.6, 12.3, 0.1}},        // Wrist
    {"足", "下半身", {0.9, 10.8, -0.1}},       // Thigh
    {"ひざ", "足", {0.9, 6.1, -0.2}},          // Knee
    {"足首", "ひざ", {0.9, 1.3, 0.3}},         // Ankle
    {"つま先", "足首", {0.9, 0, -1.6}},        // The tip of the foot
    {"足D", "下半身", {0.9, 10.8, -0.1}},      // A copy of the leg, for weights
    {"ひざD", "足D", {0.9, 6.1, -0.2}},        // Its knee
    {"足首D", "ひざD", {0.9, 1.3, 0.3}},       // Its ankle
    {"足先EX", "足首D", {0.9, 0.4, -0.9}},     // Toes
    {"足IK親", "全ての親", {0.9, 0, 0.3}},     // The parent of the goals
    {"足ＩＫ", "足IK親", {0.9, 1.3, 0.3}},     // The ankle's goal
    {"つま先ＩＫ", "足ＩＫ", {0.9, 0, -1.6}},  // The tip's goal
}};

struct StandardFinger {
    std::string_view name;
    std::array<std::string_view, 4> joints;
    Vec3 knuckle;  ///< From the wrist.
    Vec3 bone;
};

constexpr std::array<StandardFinger, 5> standard_fingers{{
    {"親指", {"０", "１", "２", "先"}, {0.12, -0.2, -0.22}, {0.2, -0.22, -0.17}},
    {"人指", {"１", "２", "３", "先"}, {0.8, -0.6, -0.28}, {0.24, -0.18, 0}},
    {"中指", {"１", "２", "３", "先"}, {0.82, -0.6, -0.08}, {0.27, -0.2, 0}},
    {"薬指", {"１", "２", "３", "先"}, {0.8, -0.6, 0.1}, {0.24, -0.18, 0}},
    {"小指", {"１", "２", "３", "先"}, {0.74, -0.58, 0.28}, {0.19, -0.14, 0}},
}};

Index bone_named(const Rig& rig, std::string_view name) {
    const auto found = std::ranges::find(rig.bones, name, &Bone::name);
    return found == rig.bones.end() ? no_index : static_cast<Index>(found - rig.bones.begin());
}

void add_standard_side(Rig& rig, const std::string& side, const Vec3& mirror) {
    const auto find = [&](std::string_view name) {
        return std::min(bone_named(rig, side + std::string(name)), bone_named(rig, name));
    };
    for (const auto& [name, parent, position] : standard_limbs)
        rig.bones.push_back({side + std::string(name), find(parent), position * mirror});
    for (const Index twist : {find("腕捩"), find("手捩")})
        rig.bones[twist].fixed_axis = Vec3(0.8, -0.6, 0) * mirror;
    for (const StandardFinger& finger : standard_fingers) {
        Index parent = find("手首");
        Vec3 position = rig.bones[parent].position + finger.knuckle * mirror;
        for (const std::string_view joint : finger.joints) {
            rig.bones.push_back(
                {std::string(side).append(finger.name).append(joint), parent, position});
            parent = static_cast<Index>(rig.bones.size() - 1);
            position += finger.bone * mirror;
        }
    }
    rig.steps.emplace_back(Append{find("肩C"), find("肩P"), -1});
    rig.steps.emplace_back(
        IkChain{find("足ＩＫ"), find("足首"), 40, 2, {knee_link(find("ひざ")), {find("足")}}});
    rig.steps.emplace_back(IkChain{find("つま先ＩＫ"), find("つま先"), 3, 4, {{find("足首")}}});
    for (const std::string leg : {"足", "ひざ", "足首"})
        rig.steps.emplace_back(Append{find(leg + "D"), find(leg)});
}

}  // namespace

std::vector<Node> nodes_of(const Rig& rig) {
    std::vector<Node> nodes;
    for (const Bone& bone : rig.bones) {
        const Vec3 origin = bone.parent == no_index ? Vec3(0) : rig.bones[bone.parent].position;
        nodes.push_back(
            {bone.name, bone.parent, {to_sinew(bone.position - origin)}, NodeKind::bone});
    }
    nodes.push_back({rig.name});
    return nodes;
}

Mesh empty_mesh_of(const Rig& rig) {
    std::vector<std::string> names;
    for (const RigMorph& morph : rig.morphs) {
        if (morph.kind == RigMorph::Kind::vertex) names.push_back(morph.name);
    }
    // A clip finds the model's morphs by these names.
    number_repeats(names);
    Mesh mesh{.name = rig.name};
    for (std::string& name : names) mesh.morphs.push_back({std::move(name), 0, {MorphShape()}});
    return mesh;
}

Rig standard_rig() {
    Rig rig;
    for (const auto& [name, parent, position] : standard_trunk)
        rig.bones.push_back({std::string(name), bone_named(rig, parent), position});
    add_standard_side(rig, "左", {1, 1, 1});
    add_standard_side(rig, "右", {-1, 1, 1});
    return rig;
}

}  // namespace sinew::mmd
