#include "edit/bind_records.hpp"

#include <fmt/format.h>

#include "base/messages.hpp"
#include "edit/draws.hpp"
#include "model/math.hpp"
#include "model/weight_rows.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/test_poses.hpp"

namespace sinew {

BindRecords::BindRecords(const Character& character, std::size_t most_joints)
    : most_joints_(most_joints), is_wanted_(character.nodes.size()) {
    const std::vector<Index> weighted = weighted_nodes(character);
    for (const Index node : weighted) is_wanted_[node] = true;
    mark_ancestors(character.nodes, is_wanted_);
    for (const Index node : weighted) is_wanted_[node] = false;
    for (const Mesh& mesh : character.meshes) {
        if (palette_size(mesh) > most_joints) continue;
        for (const Joint& joint : joints_of(mesh)) is_wanted_[joint.node] = false;
    }
    // A node that no skin lists is taken to have been bound in its stored place under its parent.
    const std::vector<Mat4> bound = find_bind_pose(character).world;
    for (std::size_t at = 0; at < bound.size(); ++at) {
        const Node& node = character.nodes[at];
        const Mat4 above = node.parent == no_index ? Mat4(1.0) : bound[node.parent];
        const Mat4 assumed = above * node.local.matrix();
        if (max_difference(assumed, bound[at]) <= 1e-3 * glm::length(bound[at][0]))
            is_wanted_[at] = false;
    }
}

void BindRecords::fill(const Skin& whole, Mesh& piece) {
    std::size_t size = palette_size(piece);
    for (const Joint& joint : whole.joints) {
        if (size >= most_joints_ || !is_wanted_[joint.node]) continue;
        piece.skin.value().joints.push_back(joint);
        is_wanted_[joint.node] = false;
        ++size;
    }
}

void BindRecords::report_lost(const Character& character, Report& report) const {
    std::vector<std::string> names;
    for (std::size_t node = 0; node < is_wanted_.size(); ++node) {
        if (is_wanted_[node]) names.push_back(character.nodes[node].name);
    }
    if (names.empty()) return;
    report.warn("bind-pose-lost",
                fmt::format("no palette has room for {}, with no weight, so retargeting and "
                            "importers take the stored pose there for the bind pose",
                            list_names(names, 4)));
}

}  // namespace sinew
