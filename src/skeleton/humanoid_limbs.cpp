#include "skeleton/humanoid_limbs.hpp"

#include <algorithm>
#include <cmath>

#include "model/math.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew {
namespace {

/// No arm has more joints from its clavicle to a fingertip.
constexpr std::size_t longest_limb = 24;

// A choice of three joints scores the share of the chain that its two bones span, less these. They
// are set so that the corpus's rigs are all found with their names removed.
constexpr double cost_of_unequal_bones = 0.5;  ///< For each factor of e.
constexpr double cost_of_a_twist_joint = 0.1;  ///< One that lies on a bone.
constexpr double cost_of_a_bent_joint = 0.4;   ///< One that a bone would cut off.
constexpr double cost_of_a_bare_tip = 0.3;     ///< For a last joint that moves nothing.
/// For a limb that starts in the middle of the body, or a leg that does not start at its side.
constexpr double cost_of_a_wrong_start = 0.3;
constexpr double worth_of_fingers = 0.3;
constexpr double worth_of_a_name = 0.3;

double name_hints(const JointTree& tree, const std::array<Index, 3>& joints, LimbKind kind) {
    const auto [upper, lower, end] = joints;
    const auto called = [&](Index node, std::initializer_list<std::string_view> parts) {
        return tree.is_called(node, parts) &&
                       !tree.is_called(node, {"twist", "roll", "捩", "end", "nub"})
                   ? 1.0
                   : 0.0;
    };
    if (kind == LimbKind::arm) {
        return called(upper, {"arm", "腕"}) * (1 - called(upper, {"fore", "lower", "armature"})) +
               called(lower, {"forearm", "lowerarm", "elbow", "ひじ", "肘"}) +
               called(end, {"hand", "wrist", "fist", "手首"});
    }
    return called(upper, {"thigh", "upleg", "upperleg"}) +
           called(lower, {"shin", "calf", "knee", "lowerleg", "ひざ", "膝"}) +
           called(end, {"foot", "ankle", "足首"});
}

double cost_of_skipping(const JointTree& tree, std::span<const Index> bone) {
    double cost = 0;
    for (const Index node : bone.subspan(1, bone.size() - 2)) {
        // How far along the bone it is, and how far beside it, in its lengths.
        const auto measure = [&](const std::vector<Vec3>& place) {
            const Vec3 line = place[bone.back()] - place[bone.front()];
            const Vec3 offset = place[node] - place[bone.front()];
            return Vec2(glm::dot(offset, line), glm::length(glm::cross(offset, line))) /
                   glm::dot(line, line);
        };
        const Vec2 at_rest = measure(tree.place);
        if (at_rest.y > 0.02 || std::ranges::any_of(tree.poses, [&](const auto& place) {
                return measure(place).y > 0.08;
            })) {
            cost += cost_of_a_bent_joint;
        } else {
            cost += at_rest.x > 0.02 && at_rest.x < 0.98 ? cost_of_a_twist_joint
                                                         : cost_of_a_twist_joint / 10;
        }
    }
    return cost;
}

/// Whether several chains start at the joint that do not run back along the limb, as fingers do.
bool has_fingers(const JointTree& tree, Index node, Index above) {
    const Vec3 along = tree.place[node] - tree.place[above];
    return std::ranges::count_if(tree.children[node], [&](Index child) {
               return !tree.children[child].empty() &&
                      glm::dot(tree.place[child] - tree.place[node], along) >=
                          -0.01 * glm::dot(along, along) &&
                      tree.distance(node, child) + tree.reach[child] < 1.5 * glm::length(along) &&
                      !tree.is_called(child, {"twist", "roll"});
           }) >= 2;
}

/// Rigs made for IK hang their feet from the root. Such a foot is about where the shin would end.
Index find_detached_foot(const JointTree& tree, Index thigh, Index shin) {
    const double length = tree.distance(thigh, shin);
    const Vec3 expected = tree.children[shin].empty() ? 2.0 * tree.place[shin] - tree.place[thigh]
                                                      : tree.place[tree.children[shin][0]];
    Index nearest = no_index;
    double gap = 0.8 * length;
    for (Index node = 0; node < tree.place.size(); ++node) {
        const double own = glm::distance(tree.place[node], expected);
        if (!tree.is_joint[node] || !tree.carries[node] || own >= gap ||
            is_below(tree.character.nodes, node, thigh) ||
            is_below(tree.character.nodes, thigh, node))
            continue;
        nearest = node;
        gap = own;
    }
    return nearest;
}

/// The chain from `root`, with a detached foot in place of a shin's bare tip.
std::vector<Index> limb_chain(const JointTree& tree, Index root, LimbKind kind) {
    std::vector<Index> chain = tree.main_chain(root);
    chain.resize(std::min(chain.size(), longest_limb));
    const bool has_bare_tip = !tree.carries[chain.back()] || tree.is_called(chain.back(), {"end"});
    if (kind != LimbKind::leg || chain.size() - (has_bare_tip ? 1 : 0) != 2) return chain;
    const Index foot = find_detached_foot(tree, chain[0], chain[1]);
    if (foot == no_index) return chain;
    chain.resize(2);
    std::ranges::copy(tree.main_chain(foot), std::back_inserter(chain));
    chain.resize(std::min(chain.size(), longest_limb));
    return chain;
}

/// The joints of a finger that can turn: the last three, without its tip.
Humanoid::Finger finger_joints(const JointTree& tree, std::vector<Index> chain) {
    if (chain.size() > 1 &&
        (!tree.carries[chain.back()] || tree.is_called(chain.back(), {"end", "nub", "先"})))
        chain.pop_back();
    Humanoid::Finger finger{no_index, no_index, no_index};
    std::ranges::copy(std::span(chain).last(std::min(chain.size(), finger.size())), finger.begin());
    return finger;
}

/// The chains that end in leaves below `node`, each from its last branching.
void list_digits(const JointTree& tree, Index hand, std::vector<std::vector<Index>>& digits) {
    for (std::vector<Index> pending = tree.children[hand]; !pending.empty();) {
        std::vector<Index> chain{pending.back()};
        pending.pop_back();
        while (tree.children[chain.back()].size() == 1)
            chain.push_back(tree.children[chain.back()][0]);
        std::ranges::copy(tree.children[chain.back()], std::back_inserter(pending));
        // A lone joint is a socket, or the hand's own tip.
        if (tree.children[chain.back()].empty() && chain.size() > 1 &&
            tree.leads_to_surface[chain[0]])
            digits.push_back(chain);
    }
}

/// From 0 for the thumb, if its name says.
std::optional<std::size_t> digit_by_name(const JointTree& tree, Index node) {
    if (tree.is_called(node, {"thumb", "親指"})) return 0;
    if (tree.is_called(node, {"pinky", "pinkie", "little", "小指"})) return 4;
    if (tree.is_called(node, {"index", "人指", "人差"})) return 1;
    if (tree.is_called(node, {"middle", "中指"})) return 2;
    if (tree.is_called(node, {"ring", "薬指"})) return 3;
    return std::nullopt;
}

}  // namespace

std::optional<FoundLimb> find_limb(const JointTree& tree, Index root, Index other_root,
                                   LimbKind kind) {
    const std::vector<Index> chain = limb_chain(tree, root, kind);
    double whole = 0;
    for (std::size_t at = 1; at < chain.size(); ++at)
        whole += tree.distance(chain[at - 1], chain[at]);
    std::optional<FoundLimb> best;
    double best_score = -1;
    const auto weigh = [&](std::size_t a, std::size_t b, std::size_t c) {
        const double upper = tree.distance(chain[a], chain[b]);
        const double lower = tree.distance(chain[b], chain[c]);
        if (std::min(upper, lower) <= 0.3 * std::max(upper, lower)) return;
        const double hints = name_hints(tree, {chain[a], chain[b], chain[c]}, kind);
        double score = (upper + lower) / whole -
                       cost_of_unequal_bones * std::abs(std::log(upper / lower)) +
                       worth_of_a_name * hints -
                       cost_of_skipping(tree, std::span(chain).subspan(a, b - a + 1)) -
                       cost_of_skipping(tree, std::span(chain).subspan(b, c - b + 1));
        if (!tree.carries[chain[c]] && tree.children[chain[c]].empty()) score -= cost_of_a_bare_tip;
        const bool is_at_side = tree.distance(root, other_root) > 0.13 * (upper + lower);
        if (a == 0 ? !is_at_side : is_at_side && kind == LimbKind::leg)
            score -= cost_of_a_wrong_start;
        if (has_fingers(tree, chain[c], chain[b])) score += worth_of_fingers;
        if (score <= best_score) return;
        best_score = score;
        best = FoundLimb{{}, upper + lower, hints};
        Humanoid::Limb& limb = best->limb;
        std::tie(limb.upper, limb.lower, limb.end) = std::tuple(chain[a], chain[b], chain[c]);
        if (kind == LimbKind::arm && a > 0) limb.shoulder = chain[0];
        if (kind == LimbKind::leg && c + 1 < chain.size() && tree.carries[chain[c + 1]] &&
            !tree.is_called(chain[c + 1], {"end", "nub"}))
            limb.toes = chain[c + 1];
    };
    for (std::size_t a = 0; a < std::min<std::size_t>(chain.size(), 4); ++a) {
        for (std::size_t b = a + 1; b < chain.size(); ++b) {
            for (std::size_t c = b + 1; c < chain.size(); ++c) weigh(a, b, c);
        }
    }
    return best;
}

void set_spine(std::vector<Index> spine, Humanoid& figure) {
    if (spine.size() > 3) spine = {spine.front(), spine[spine.size() / 2], spine.back()};
    std::ranges::copy(spine, figure.spine.begin());
}

void find_fingers(const JointTree& tree, Humanoid::Limb& arm, const Vec3& forward) {
    std::vector<std::vector<Index>> digits;
    list_digits(tree, arm.end, digits);
    for (const std::vector<Index>& digit : digits) {
        const Humanoid::Finger joints = finger_joints(tree, digit);
        if (const auto number = digit_by_name(tree, joints[0])) arm.fingers.at(*number) = joints;
    }
    const auto is_named = [](const Humanoid::Finger& finger) { return finger[0] != no_index; };
    const auto named = static_cast<std::size_t>(std::ranges::count_if(arm.fingers, is_named));
    // A chain that is alone and has no such name is a palm.
    if (named == digits.size() || named > 1 || digits.size() == 1 ||
        digits.size() > arm.fingers.size())
        return;

    // The thumb's tip is farthest from the line of the forearm, and nearest the wrist along it.
    const Vec3 along = unit_or(tree.place[arm.end] - tree.place[arm.lower], Vec3(0));
    const auto thumb = std::ranges::max_element(digits, {}, [&](const std::vector<Index>& digit) {
        const Vec3 tip = unit_or(tree.place[digit.back()] - tree.place[arm.end], Vec3(0));
        return (finger_joints(tree, digit) == arm.fingers[0] ? 3 : 0) +
               0.3 * glm::dot(tip, forward) - glm::dot(tip, along);
    });
    const Index base = thumb->back();
    arm.fingers = Humanoid::Limb().fingers;
    arm.fingers[0] = finger_joints(tree, *thumb);
    digits.erase(thumb);
    std::ranges::sort(digits, {}, [&](const std::vector<Index>& digit) {
        return glm::length(
            glm::cross(along, tree.place[finger_joints(tree, digit)[0]] - tree.place[base]));
    });
    for (std::size_t digit = 0; digit < digits.size() && digit + 1 < arm.fingers.size(); ++digit)
        arm.fingers.at(digit + 1) = finger_joints(tree, digits[digit]);
}

}  // namespace sinew
