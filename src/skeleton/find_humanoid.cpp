#include <algorithm>
#include <cmath>

#include "model/math.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/humanoid_limbs.hpp"
#include "skeleton/left_right.hpp"
#include "skeleton/mmd_humanoid.hpp"
#include "skeleton/node_finder.hpp"
#include "skeleton/two_bone_ik.hpp"

// A humanoid has two pairs of like limbs. The legs hang from near the top of the hierarchy, and a
// spine leads from there to the arms and on to the head.
namespace sinew {
namespace {

/// Only the longest pairs of chains can be limbs, and only a joint's longest children.
constexpr std::size_t most_pairs = 24;
constexpr std::size_t most_siblings = 16;

struct LimbPair {
    Index parent = no_index;
    std::array<Index, 2> roots{};
    std::array<FoundLimb, 2> sides;
};

/// Sibling joints whose chains have as many joints, and about the same length.
std::vector<LimbPair> like_chains(const JointTree& tree) {
    std::vector<LimbPair> pairs;
    for (Index parent = 0; parent < tree.children.size(); ++parent) {
        std::vector<Index> roots = tree.children[parent];
        std::erase_if(roots, [&](Index root) {
            return !tree.leads_to_surface[root] || tree.reach[root] == 0;
        });
        std::ranges::stable_sort(roots, std::greater(),
                                 [&](Index root) { return tree.reach[root]; });
        roots.resize(std::min(roots.size(), most_siblings));
        for (std::size_t first = 0; first < roots.size(); ++first) {
            for (std::size_t second = first + 1; second < roots.size(); ++second) {
                if (tree.reach[roots[second]] > 0.6 * tree.reach[roots[first]])
                    pairs.push_back({parent, {roots[first], roots[second]}});
            }
        }
    }
    std::ranges::stable_sort(pairs, std::greater(),
                             [&](const LimbPair& pair) { return tree.reach[pair.roots[1]]; });
    pairs.resize(std::min(pairs.size(), most_pairs));
    return pairs;
}

std::vector<LimbPair> limb_pairs(const JointTree& tree, std::vector<LimbPair> pairs,
                                 LimbKind kind) {
    std::erase_if(pairs, [&](LimbPair& pair) {
        const std::array found{find_limb(tree, pair.roots[0], pair.roots[1], kind),
                               find_limb(tree, pair.roots[1], pair.roots[0], kind)};
        if (!found[0] || !found[1]) return true;
        pair.sides = {*found[0], *found[1]};
        const auto are_alike = [&](auto length) {
            const auto [shorter, longer] =
                std::minmax({length(found[0]->limb), length(found[1]->limb)});
            return longer - shorter < 0.12 * found[0]->length;
        };
        // One forearm may end in a weapon.
        const bool is_named = std::min(found[0]->hints, found[1]->hints) >= 2;
        return !are_alike([&](const Humanoid::Limb& limb) {
            return tree.distance(limb.upper, limb.lower);
        }) || !are_alike([&](const Humanoid::Limb& limb) {
            return is_named ? 0 : tree.distance(limb.lower, limb.end);
        }) || !are_alike([&](const Humanoid::Limb& limb) {
            return tree.distance(pair.parent, limb.upper);
        }) || found[0]->limb.end == found[1]->limb.end;
    });
    return pairs;
}

Vec3 middle_of(const JointTree& tree, const LimbPair& pair, Index Humanoid::Limb::*joint) {
    return (tree.place[pair.sides[0].limb.*joint] + tree.place[pair.sides[1].limb.*joint]) / 2.0;
}

/// The first joint of the neck: a child of the chest, or of a joint just below, that goes highest.
Index find_neck(const JointTree& tree, const LimbPair& arms, const LimbPair& legs) {
    const Vec3 shoulders = middle_of(tree, arms, &Humanoid::Limb::upper);
    const Vec3 up = unit_or(shoulders - middle_of(tree, legs, &Humanoid::Limb::upper), Vec3(0));
    Index neck = no_index;
    double best = 0;
    for (const Index child : tree.children[arms.parent]) {
        if (child == arms.roots[0] || child == arms.roots[1] || !tree.leads_to_surface[child])
            continue;
        const std::vector<Index> chain = tree.main_chain(child);
        const double height =
            glm::dot(tree.place[chain[std::min<std::size_t>(2, chain.size() - 1)]] - shoulders,
                     up) +
            (tree.is_called(child, {"neck", "head", "首", "頭"}) ? arms.sides[0].length : 0);
        if (height <= best) continue;
        best = height;
        neck = child;
    }
    return neck;
}

/// Its legs are across its spine. A person may be saved so, but is not bound so; with no mesh to
/// give a bind pose, its forelegs must be level with its hind legs too.
bool is_on_four_legs(const JointTree& tree, const LimbPair& arms, const LimbPair& legs) {
    using Limb = Humanoid::Limb;
    const Vec3 spine =
        unit_or(middle_of(tree, arms, &Limb::upper) - middle_of(tree, legs, &Limb::upper), Vec3(0));
    const auto way_of = [&](const LimbPair& pair) {
        return unit_or(middle_of(tree, pair, &Limb::end) -
                           (tree.place[pair.roots[0]] + tree.place[pair.roots[1]]) / 2.0,
                       Vec3(0));
    };
    const double rise = glm::dot(
        middle_of(tree, arms, &Limb::end) - middle_of(tree, legs, &Limb::end), way_of(legs));
    return glm::dot(way_of(legs), spine) > -0.55 &&
           (has_skin(tree.character) ||
            (glm::dot(way_of(arms), way_of(legs)) > 0.6 &&
             std::abs(rise) < 0.8 * legs.sides[0].length && arms.sides[0].hints < 2));
}

/// 0 if these cannot be one figure's arms and legs.
double figure_score(const JointTree& tree, const LimbPair& arms, const LimbPair& legs) {
    const Index hips = tree.common_ancestor(arms.parent, legs.parent);
    if (hips == no_index || hips == arms.parent ||
        is_below(tree.character.nodes, arms.parent, legs.roots[0]) ||
        is_below(tree.character.nodes, arms.parent, legs.roots[1]))
        return 0;
    const double leg = legs.sides[0].length;
    const double arm = arms.sides[0].length;
    const double trunk = glm::distance(middle_of(tree, arms, &Humanoid::Limb::upper),
                                       middle_of(tree, legs, &Humanoid::Limb::upper));
    if (std::min({leg, arm, trunk}) < 0.2 * std::max({leg, arm, trunk}) ||
        tree.path(hips, legs.parent).size() > tree.path(hips, arms.parent).size())
        return 0;
    // Ears have no neck above them, and the chains of a skirt or of hair have no names of limbs.
    return (leg + arm) * (find_neck(tree, arms, legs) != no_index ? 2 : 1) *
           (2 + arms.sides[0].hints + legs.sides[0].hints);
}

/// Above 0 if the figure's first leg is its left one, and so `forward` is its front.
double evidence_for_front(const JointTree& tree, const Humanoid& figure, const Vec3& forward) {
    const Character& character = tree.character;
    const Humanoid::Limb& leg = figure.legs[0];
    // A knee turns about the line from the right hip to the left.
    double bends = 0;
    for (const std::vector<Vec3>& place : tree.poses) {
        bends += glm::dot(bend_of({place[leg.upper], place[leg.lower], place[leg.end]}),
                          unit_or(place[leg.upper] - place[figure.legs[1].upper], Vec3(0)));
    }
    const Vec3 toes =
        unit_or(tree.place[tree.main_chain(leg.end).back()] - tree.place[leg.end], Vec3(0));
    const std::string& name = character.nodes[leg.upper].name;
    const std::string& other = character.nodes[figure.legs[1].upper].name;
    const auto is_left_of = [](const std::string& one, const std::string& partner) {
        return static_cast<double>(std::ranges::count(right_hand_names(one), partner) > 0 ||
                                   one.starts_with("左"));
    };
    return 2 * glm::dot(toes, forward) + std::clamp(bends, -1.5, 1.5) + is_left_of(name, other) -
           is_left_of(other, name) + 0.1 * forward.z;
}

/// The joint from which both the spine and the legs hang, or one above it that is part of the
/// pelvis.
Index find_hips(const JointTree& tree, const LimbPair& arms, const LimbPair& legs) {
    Index hips = tree.common_ancestor(arms.parent, legs.parent);
    const double leg = legs.sides[0].length;
    for (Index above = tree.parent[hips]; above != no_index; above = tree.parent[hips]) {
        if (tree.distance(hips, above) > (tree.carries[above] ? 0.25 : 0.001) * leg) break;
        hips = above;
    }
    return hips;
}

void find_spine_and_head(const JointTree& tree, const LimbPair& arms, const LimbPair& legs,
                         Humanoid& figure) {
    std::vector<Index> spine =
        tree.path(tree.common_ancestor(arms.parent, legs.parent), arms.parent);
    const Vec3 shoulders = middle_of(tree, arms, &Humanoid::Limb::upper);
    const Vec3 trunk = shoulders - middle_of(tree, legs, &Humanoid::Limb::upper);
    // 3ds Max's Biped hangs the clavicles from the neck.
    const bool hangs_from_neck =
        spine.size() > 2 &&
        glm::dot(tree.place[spine.back()] - shoulders, trunk) > 0.05 * glm::dot(trunk, trunk);
    std::vector<Index> neck;
    // The neck goes on while a single joint follows it straight up; the last such is the head.
    for (Index node = find_neck(tree, arms, legs); node != no_index;) {
        neck.push_back(node);
        const std::vector<Index>& next = tree.children[node];
        const bool goes_on = next.size() == 1 && neck.size() < 4 &&
                             !tree.is_called(node, {"head", "頭"}) &&
                             (tree.carries[next[0]] ||
                              (!tree.has_surface && neck.size() == 1 && !hangs_from_neck &&
                               tree.character.nodes[next[0]].kind == NodeKind::bone) ||
                              tree.is_called(next[0], {"head", "頭"})) &&
                             !tree.is_called(next[0], {"end", "nub", "top"}) &&
                             glm::dot(tree.place[next[0]] - tree.place[node], trunk) >= 0;
        node = goes_on ? next[0] : no_index;
    }
    if (neck.size() == 1 && hangs_from_neck) {
        neck.insert(neck.begin(), spine.back());
        spine.pop_back();
    }
    if (!neck.empty()) figure.head = neck.back();
    if (neck.size() > 1) figure.neck = neck.front();
    set_spine(std::move(spine), figure);
}

Humanoid assemble(const JointTree& tree, const LimbPair& arms, const LimbPair& legs) {
    Humanoid figure;
    figure.hips = find_hips(tree, arms, legs);
    figure.legs = {legs.sides[0].limb, legs.sides[1].limb};
    figure.arms = {arms.sides[0].limb, arms.sides[1].limb};
    find_spine_and_head(tree, arms, legs, figure);

    const Vec3 up = middle_of(tree, arms, &Humanoid::Limb::upper) -
                    middle_of(tree, legs, &Humanoid::Limb::upper);
    const auto across = [&](const std::array<Humanoid::Limb, 2>& limbs) {
        return tree.place[limbs[0].upper] - tree.place[limbs[1].upper];
    };
    const auto forward = [&] { return unit_or(glm::cross(across(figure.legs), up), Vec3(0)); };
    if (evidence_for_front(tree, figure, forward()) < 0) std::swap(figure.legs[0], figure.legs[1]);
    if (glm::dot(across(figure.arms), across(figure.legs)) < 0)
        std::swap(figure.arms[0], figure.arms[1]);
    for (Humanoid::Limb& arm : figure.arms) find_fingers(tree, arm, forward());
    return figure;
}

/// Nothing if no two pairs of limbs make a figure, and an empty one for an animal.
std::optional<Humanoid> search_for_humanoid(const JointTree& tree) {
    const std::vector<LimbPair> chains = like_chains(tree);
    const std::vector<LimbPair> all_arms = limb_pairs(tree, chains, LimbKind::arm);
    const std::vector<LimbPair> all_legs = limb_pairs(tree, chains, LimbKind::leg);
    double best = 0;
    std::pair<const LimbPair*, const LimbPair*> chosen;
    for (const LimbPair& arms : all_arms) {
        for (const LimbPair& legs : all_legs) {
            const double score = figure_score(tree, arms, legs);
            if (score <= best) continue;
            best = score;
            chosen = {&arms, &legs};
        }
    }
    if (chosen.first == nullptr) return std::nullopt;
    if (is_on_four_legs(tree, *chosen.first, *chosen.second)) return Humanoid();
    return assemble(tree, *chosen.first, *chosen.second);
}

}  // namespace

Humanoid find_humanoid(const Character& character) {
    const JointTree tree(character, true);
    std::optional<Humanoid> best = find_mmd_humanoid(tree);
    if (!best) best = search_for_humanoid(tree);
    // One part of a modular character has all the joints, but weights on only some limbs.
    if (!best && tree.has_surface) best = search_for_humanoid(JointTree(character, false));
    Humanoid figure = best.value_or(Humanoid());
    if (character.stated_roles.empty()) return figure;
    const NodeFinder finder(character.nodes);
    for (const auto& [role, node] : figure.roles()) {
        const auto stated = character.stated_roles.find(role);
        if (stated == character.stated_roles.end()) continue;
        const std::vector<Index> found =
            stated->second.empty() ? std::vector<Index>() : finder.find(stated->second);
        *node = found.size() == 1 ? found[0] : no_index;
    }
    return figure;
}

}  // namespace sinew
