#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "avatar/renames.hpp"
#include "base/messages.hpp"
#include "skeleton/unique_names.hpp"
#include "weights/tools/joined_mesh.hpp"

namespace sinew {
namespace {

/// All names are looked up before any changes, so two joints can swap.
struct Plan {
    std::map<Index, Index> successors;
    std::map<Index, std::string> names;
};

Error contradiction(const std::string& cause, const std::string& name) {
    return {ErrorCode::usage, fmt::format("{} {}", in_quotes(name), cause),
            "Name each joint once, with a path such as hips|leg where names repeat."};
}

Plan make_plan(const Character& character, std::span<const JointMapping> mappings,
               const Scope& scope, Report& report) {
    const NodeFinder finder(character.nodes);
    Plan plan;
    std::map<std::string, Index> renamed_to;
    for (const auto& [from, to] : mappings) {
        const std::vector<bool> is_named = nodes_named(character, std::array{from});
        std::vector<Index> successors = finder.find(to);
        // A name that only adds or drops a namespace is a new one.
        std::erase_if(successors, [&, &name = to](Index successor) {
            return is_named[successor] && name != character.nodes[successor].name;
        });
        if (to.empty()) throw contradiction("is mapped to no name", from);
        if (successors.size() > 1) throw contradiction("could be several joints", to);
        for (Index node = 0; node < is_named.size(); ++node) {
            if (!is_named[node]) continue;
            if (plan.successors.contains(node) || plan.names.contains(node))
                throw contradiction("is mapped twice", character.nodes[node].name);
            if (!scope.is_chosen(node) || (!successors.empty() && scope.is_locked(successors[0]))) {
                report.warn("mapping-skipped", "left alone joints that are locked or not chosen");
            } else if (!successors.empty()) {
                plan.successors[node] = successors[0];
            } else if (const auto [first, is_new] = renamed_to.try_emplace(to, node); is_new) {
                plan.names[node] = to;
            } else {
                plan.successors[node] = first->second;
            }
        }
    }
    return plan;
}

void merge(Character& character, Index mesh, const Plan& plan, const Scope& scope, Report& report) {
    Skin& skin = character.meshes[mesh].skin.value();
    std::vector<bool> is_needed(character.nodes.size());
    for (const Influence& influence : skin.weights.items()) {
        const auto successor = plan.successors.find(skin.joints[influence.joint].node);
        if (successor != plan.successors.end()) is_needed[successor->second] = true;
    }
    const std::vector<Index> joint_of = require_joints(character, mesh, is_needed, report);
    edit_rows(skin, scope, report, [&](Index /*point*/, Row& row) {
        if (!scope.reaches(skin, row)) return false;
        Row merged;
        for (Influence& influence : row) {
            const auto successor = plan.successors.find(skin.joints[influence.joint].node);
            if (successor != plan.successors.end()) influence.joint = joint_of[successor->second];
        }
        add_row(merged, row, 1);
        row = std::move(merged);
        return true;
    });
}

}  // namespace

void remap_joints(Character& character, std::span<const JointMapping> mappings,
                  const WeightScope& scope, Report& report) {
    const Scope within(character, scope);
    const std::vector<Index> meshes = within.skinned_meshes(character);
    const Plan plan = make_plan(character, mappings, within, report);
    for (const Index mesh : meshes) merge(character, mesh, plan, within, report);
    avatar::rename_with_settings(character, [&] {
        for (const auto& [node, name] : plan.names) character.nodes[node].name = name;
    });
    report.note("joints-renamed", "renamed joints", plan.names.size());
    report.note("joints-merged", "gave the weights of joints to others", plan.successors.size());
}

}  // namespace sinew
