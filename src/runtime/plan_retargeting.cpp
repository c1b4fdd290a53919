#include <algorithm>

#include "runtime/hierarchy.hpp"
#include "runtime/retargeting.hpp"
#include "runtime/sections.hpp"
#include "sinew/runtime/animation.hpp"
#include "sinew/runtime/math.hpp"
#include "sinew/runtime/metadata.hpp"

namespace sinew::runtime {
namespace {

const HumanoidTable* usable_table(const Asset& asset) {
    const std::span<const HumanoidTable> found = find_section<HumanoidTable>(asset);
    const auto has = [&](std::string_view role) { return find_role(asset, role) != no_index; };
    const bool is_usable = !found.empty() && found[0].joints.size() <= most_retargeted_nodes &&
                           has("hips") && has("leftUpperLeg") && has("rightUpperLeg");
    return is_usable ? found.data() : nullptr;
}

std::uint32_t place_in(const PartialSkeleton& skeleton, std::uint32_t node) {
    const auto found = std::ranges::lower_bound(skeleton.nodes, node);
    return found != skeleton.nodes.end() && *found == node
               ? static_cast<std::uint32_t>(found - skeleton.nodes.begin())
               : no_index;
}

/// `nodes`, the hips and the upper legs, with their ancestors.
PartialSkeleton partial_skeleton(const Asset& asset, std::vector<std::uint32_t> nodes) {
    const std::uint32_t legs[] = {find_role(asset, "leftUpperLeg"),
                                  find_role(asset, "rightUpperLeg")};
    nodes.insert(nodes.end(), {find_role(asset, "hips"), legs[0], legs[1]});
    PartialSkeleton skeleton;
    std::vector<bool> is_in(asset.parents.size());
    for (std::uint32_t node : nodes) {
        for (; node != no_index && !is_in[node]; node = asset.parents[node]) {
            is_in[node] = true;
            skeleton.nodes.push_back(node);
        }
    }
    std::ranges::sort(skeleton.nodes);
    for (const std::uint32_t node : skeleton.nodes)
        skeleton.parents.push_back(place_in(skeleton, asset.parents[node]));
    for (const std::size_t side : {0, 1})
        skeleton.upper_legs[side] = place_in(skeleton, legs[side]);
    return skeleton;
}

/// A joint of the character, and the one or two of the source that it follows.
struct JointPairing {
    const HumanoidJoint* joint = nullptr;
    const HumanoidJoint* from = nullptr;
    const HumanoidJoint* to = nullptr;
    float share = 0;
};

/// Spines and necks differ in their number of joints, so those go by their place along the trunk.
JointPairing pair_joint(const Asset& character, const HumanoidJoint& joint,
                        const HumanoidTable& source) {
    JointPairing pairing{&joint};
    const auto carries = [&](std::string_view role) {
        return is_at_or_below(character, find_role(character, role), joint.node);
    };
    // A spine joint that carries the legs, or a neck joint that carries the arms, stays with them.
    float along = joint.along_trunk;
    if (along > 1 && carries("leftUpperArm")) along = 1;
    if (along > 0 && carries("leftUpperLeg")) along = 0;
    for (const HumanoidJoint& other : source.joints) {
        if (!(along >= 0)) {
            if (other.role.view() == joint.role.view()) pairing.from = &other;
        } else if (other.along_trunk >= 0 && other.along_trunk <= along) {
            pairing.from = &other;
        } else if (other.along_trunk > along && pairing.from != nullptr) {
            pairing.to = &other;
            pairing.share = (along - pairing.from->along_trunk) /
                            (other.along_trunk - pairing.from->along_trunk);
            return pairing;
        }
    }
    pairing.to = pairing.from;
    return pairing;
}

void add_loose_ends(const Asset& character, Retargeting& plan) {
    std::vector<Matrix> model(character.parents.size());
    local_to_model(character, character.stored_locals.span(), model);
    for (const auto& [end_role, limb_role] : {std::pair{"leftFoot", "leftLowerLeg"},
                                              {"rightFoot", "rightLowerLeg"},
                                              {"leftHand", "leftLowerArm"},
                                              {"rightHand", "rightLowerArm"}}) {
        const std::uint32_t end = find_role(character, end_role);
        const std::uint32_t limb = find_role(character, limb_role);
        const std::uint32_t places[] = {place_in(plan.target, end), place_in(plan.target, limb)};
        if (places[0] == no_index || places[1] == no_index || is_at_or_below(character, end, limb))
            continue;
        plan.loose_ends.push_back(
            {places[0], places[1], transform_point(inverse(model[limb]), position_of(model[end]))});
    }
}

template <class IsWanted>
std::optional<Retargeting> plan_for(const Asset& library, const Asset& character,
                                    const IsWanted& is_wanted) {
    const HumanoidTable* theirs = usable_table(library);
    const HumanoidTable* ours = usable_table(character);
    if (theirs == nullptr || ours == nullptr) return {};

    std::vector<JointPairing> pairings;
    std::vector<std::uint32_t> their_nodes;
    std::vector<std::uint32_t> our_nodes;
    for (const HumanoidJoint& joint : ours->joints) {
        const JointPairing pairing = pair_joint(character, joint, *theirs);
        if (pairing.from == nullptr || !is_wanted(joint.node)) continue;
        pairings.push_back(pairing);
        their_nodes.insert(their_nodes.end(), {pairing.from->node, pairing.to->node});
        our_nodes.push_back(joint.node);
    }
    Retargeting plan{partial_skeleton(library, their_nodes),
                     partial_skeleton(character, our_nodes)};
    if (std::max(plan.source.nodes.size(), plan.target.nodes.size()) > most_retargeted_nodes)
        return {};

    for (const std::uint32_t node : plan.target.nodes)
        plan.stored.push_back(character.stored_locals[node]);
    plan.joints.resize(plan.stored.size());
    for (const auto& [joint, from, to, share] : pairings) {
        const Float4 to_figure = conjugate(joint->from_figure);
        plan.joints[place_in(plan.target, joint->node)] = {
            place_in(plan.source, from->node), place_in(plan.source, to->node), share,
            product(from->from_figure, to_figure), product(to->from_figure, to_figure)};
    }
    add_loose_ends(character, plan);
    plan.hips = place_in(plan.target, find_role(character, "hips"));
    plan.facing = product(conjugate(ours->to_upright), theirs->to_upright);
    plan.scale = ours->leg_length / theirs->leg_length;
    plan.lift =
        rotate(conjugate(ours->to_upright), direction_of(character.space.up)) * ours->ankle_height;
    return plan;
}

}  // namespace

std::optional<Retargeting> plan_retargeting(const Asset& library, const Asset& character,
                                            std::span<const float> node_mask) {
    return plan_for(library, character,
                    [&](std::uint32_t node) { return is_unmasked(node_mask, node); });
}

std::optional<Retargeting> plan_pelvis_retargeting(const Asset& library, const Asset& character) {
    const std::uint32_t leg = find_role(character, "leftUpperLeg");
    return plan_for(library, character, [&](std::uint32_t node) {
        return node != leg && is_at_or_below(character, leg, node);
    });
}

Float3 clip_origin(const Asset& library, const Clip& clip) {
    return find_section<HumanoidTable>(library)[0].clip_origins[index_of(library, clip)];
}

}  // namespace sinew::runtime
