#include "avatar/bones.hpp"

#include <algorithm>
#include <utility>

#include "skeleton/humanoid.hpp"

namespace sinew::avatar {

std::vector<Bone> find_bones(const Character& character, const Settings& settings) {
    Humanoid roles = find_humanoid(character);
    // VRM has no chest without a spine, and no upper chest without a chest.
    std::ranges::stable_partition(roles.spine, [](Index node) { return node != no_index; });

    std::map<Index, Index> parents;
    const auto link = [&](Index parent, std::initializer_list<Index> chain) {
        for (const Index node : chain) {
            if (node != no_index) parents.try_emplace(node, std::exchange(parent, node));
        }
        return parent;
    };
    const Index chest =
        link(no_index, {roles.hips, roles.spine[0], roles.spine[1], roles.spine[2]});
    const Index head = link(chest, {roles.neck, roles.head});
    for (const Humanoid::Limb& leg : roles.legs)
        link(roles.hips, {leg.upper, leg.lower, leg.end, leg.toes});
    for (const Humanoid::Limb& arm : roles.arms) {
        const Index hand = link(chest, {arm.shoulder, arm.upper, arm.lower, arm.end});
        for (const auto& [first, second, third] : arm.fingers) link(hand, {first, second, third});
    }

    auto found = roles.found_roles();
    for (const char* role : {"leftEye", "rightEye", "jaw"}) {
        const Index node = settings.node(settings.main()["humanoid"]["humanBones"][role]["node"]);
        link(head, {node});
        found.emplace_back(role, node);
    }
    std::vector<Bone> bones;
    for (auto& [role, node] : found) {
        // A node serves one bone.
        if (const auto entry = parents.extract(node))
            bones.push_back({std::move(role), node, entry.mapped()});
    }
    return bones;
}

Index node_of(std::span<const Bone> bones, std::string_view role) {
    const auto found = std::ranges::find(bones, role, &Bone::role);
    return found == bones.end() ? no_index : found->node;
}

std::vector<std::string> missing_bones(std::span<const Bone> bones) {
    std::vector<std::string> roles{"hips", "spine", "head"};
    for (const std::string side : {"left", "right"}) {
        for (const char* part : {"UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"})
            roles.push_back(side + part);
    }
    std::erase_if(roles, [&](const std::string& role) { return node_of(bones, role) != no_index; });
    return roles;
}

void state_roles(Character& character, const Settings& settings) {
    const Json bones = settings.main()["humanoid"]["humanBones"];
    if (bones.keys().empty()) return;
    std::map<std::string, std::string> stated;
    Humanoid blank;
    for (const auto& [role, unset] : blank.roles()) {
        const Json name = bones[role]["node"];
        if (name && settings.node(name) == no_index) return;
        stated[role] = name.text("");
    }
    character.stated_roles = std::move(stated);
}

bool is_in_vrm_pose(const Character& character) {
    return has_settings(character) && !character.stated_roles.empty();
}

}  // namespace sinew::avatar
