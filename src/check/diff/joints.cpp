#include "check/diff/joints.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/match_skeletons.hpp"
#include "skeleton/names.hpp"

namespace sinew {
namespace {

/// Bones, the joints of skins, and whatever hangs from those or from a mesh.
std::vector<bool> unweighted_joints(const Character& character) {
    const std::vector<Node>& nodes = character.nodes;
    const std::vector<bool> is_carrying = carrying_nodes(character);
    std::vector<bool> is_joint = joint_nodes(character);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        is_joint[node] = is_joint[node] || is_carrying[node] ||
                         (nodes[node].parent != no_index && is_joint[nodes[node].parent]);
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (is_carrying[node] || nodes[node].kind == NodeKind::helper) is_joint[node] = false;
    }
    for (const Instance& instance : character.instances) is_joint[instance.node] = false;
    return is_joint;
}

/// Exporters may give every joint other axes, and make up for it in the inverse binds. A
/// coarse tolerance lets a small joint rotate far, which is an error to measure and not other axes.
bool have_same_axes(std::span<const Index> partners, const Character& first, double tolerance,
                    const PosedSkeleton& ours, const PosedSkeleton& theirs) {
    const std::vector<bool> is_carrying = carrying_nodes(first);
    bool has_any = false;
    for (std::size_t node = 0; node < partners.size(); ++node) {
        if (!is_carrying[node] || partners[node] == no_index) continue;
        const Mat4 own{Mat3(ours.world[node])};
        if (max_difference(own, Mat4(Mat3(theirs.world[partners[node]]))) >
            std::clamp(100 * (tolerance - 1e-3), 1e-2, 0.7) * glm::length(Vec3(own[0])))
            return false;
        has_any = true;
    }
    return has_any;
}

Mat3 world_axes_in(const Mat4& world) {
    return is_singular(world) ? Mat3(0.0) : glm::inverse(Mat3(world)) * joint_axis_length;
}

void report_unpaired(const Character& character, const std::vector<bool>& is_unpaired,
                     std::string_view side, std::vector<std::string>& not_compared) {
    std::vector<std::string> names;
    for (std::size_t node = 0; node < is_unpaired.size(); ++node) {
        if (is_unpaired[node]) names.push_back(character.nodes[node].name);
    }
    if (names.empty()) return;
    not_compared.push_back(fmt::format("{} with no weight{}: {}", counted(names.size(), "joint"),
                                       side, list_names(names, 6)));
}

/// Writers add to a name that is empty or taken. Such nodes pair in order, under paired parents.
void pair_numbered(const Character& first, const Character& second, std::vector<Index>& partners,
                   const std::vector<bool>& is_taken) {
    std::multimap<Index, Index> free_children;
    for (Index node = 0; node < is_taken.size(); ++node) {
        if (!is_taken[node]) free_children.emplace(second.nodes[node].parent, node);
    }
    std::map<std::string_view, std::size_t> uses;
    for (const Node& node : first.nodes) ++uses[node.name];
    for (Index node = 0; node < partners.size(); ++node) {
        const Node& own = first.nodes[node];
        if (partners[node] != no_index || (!own.name.empty() && uses[own.name] == 1)) continue;
        const auto [from, to] =
            free_children.equal_range(own.parent == no_index ? no_index : partners[own.parent]);
        const std::string start = normalized_name(own.name);
        const auto found = std::find_if(from, to, [&](const auto& child) {
            return normalized_name(second.nodes[child.second].name).starts_with(start);
        });
        if (found == to) continue;
        partners[node] = found->second;
        free_children.erase(found);
    }
}

}  // namespace

std::vector<Index> pair_nodes_by_name(const Character& first, const Character& second) {
    const NodeMatches matches = match_skeletons(first, second);
    const NodeMatches reverse = match_skeletons(second, first);
    std::vector<Index> partners(first.nodes.size(), no_index);
    std::vector<bool> is_taken(second.nodes.size());
    for (Index node = 0; node < partners.size(); ++node) {
        if (matches[node].size() != 1 || first.nodes[node].kind == NodeKind::helper) continue;
        const Index found = matches[node][0];
        // A mesh may share a bone's name, and be missing from the other file.
        const bool is_mutual =
            reverse[found].size() == 1
                ? reverse[found][0] == node
                : plain_name(first.nodes[node].name) == plain_name(second.nodes[found].name);
        if (!is_mutual) continue;
        partners[node] = found;
        is_taken[found] = true;
    }
    pair_numbered(first, second, partners, is_taken);
    return partners;
}

UnweightedJoints::UnweightedJoints(const Comparison& both, const PoseSample& start,
                                   std::vector<std::string>& not_compared) {
    const Character& first = both.first.character();
    const Character& second = both.second.character();
    std::vector<bool> ours = unweighted_joints(first);
    std::vector<bool> theirs = unweighted_joints(second);
    if (std::ranges::count(ours, true) + std::ranges::count(theirs, true) == 0) return;

    const std::vector<Index> partners = pair_nodes_by_name(first, second);
    const auto [our_skeleton, their_skeleton] = both.poser.pose(start);
    const bool has_same_axes =
        have_same_axes(partners, first, both.tolerance, our_skeleton, their_skeleton);
    for (Index node = 0; node < partners.size(); ++node) {
        const Index partner = partners[node];
        if (partner == no_index) continue;
        if (ours[node]) {
            const Mat3 axes = world_axes_in(our_skeleton.world[node]);
            markers_.push_back({{node, partner},
                                axes,
                                has_same_axes || axes == Mat3(0.0)
                                    ? axes
                                    : world_axes_in(their_skeleton.world[partner])});
        }
        ours[node] = theirs[partner] = false;
    }
    report_unpaired(first, ours, only_in_first, not_compared);
    report_unpaired(second, theirs, " that only the second has", not_compared);
}

std::vector<NodePair> UnweightedJoints::node_pairs() const {
    std::vector<NodePair> pairs;
    for (const Marker& marker : markers_) pairs.push_back(marker.nodes);
    return pairs;
}

UnweightedJoints::Worst UnweightedJoints::in_pose(const PosedSkeleton& first,
                                                  const PosedSkeleton& second) const {
    Worst worst;
    for (const Marker& marker : markers_) {
        const Mat4& ours = first.world[marker.nodes.first];
        const Mat4& theirs = second.world[marker.nodes.second];
        const Vec3 origin(ours[3] - theirs[3]);
        const Mat3 axes = Mat3(ours) * marker.first_axes - Mat3(theirs) * marker.second_axes;
        const double distance =
            std::max({glm::length(origin), glm::length(origin + axes[0]),
                      glm::length(origin + axes[1]), glm::length(origin + axes[2])});
        if (distance > worst.distance) worst = {distance, marker.nodes.first};
    }
    return worst;
}

double UnweightedJoints::in_clips(const SkeletonPair& skeletons,
                                  std::span<const NodeBound> nodes) const {
    double bound = 0;
    for (const Marker& marker : markers_) {
        const NodeBound node = skeletons.find(nodes, marker.nodes);
        if (!std::isfinite(node.origin_error)) return node.origin_error;
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3& point = marker.first_axes[axis];
            bound =
                std::max(bound, node.error_within(glm::length(point)) +
                                    node.scale * glm::distance(point, marker.second_axes[axis]));
        }
    }
    return bound;
}

}  // namespace sinew
