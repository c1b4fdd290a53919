#include "weights/matching/apply.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "edit/levels.hpp"
#include "model/weight_rows.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/new_binds.hpp"
#include "weights/maps/maps.hpp"
#include "weights/matching/match_joints.hpp"
#include "weights/matching/match_mesh.hpp"

namespace sinew {
namespace {

/// Whether anything in the character is a joint, or is meant as one by `sets`.
bool has_skeleton(const Character& character, std::span<const WeightSet> sets) {
    if (has_skin(character) || std::ranges::count(joint_nodes(character), true) > 0) return true;
    std::set<Index> mesh_holders;
    for (const Instance& instance : character.instances) mesh_holders.insert(instance.node);
    const NodeFinder names(character.nodes);
    for (const WeightSet& set : sets) {
        for (const std::string& joint : set.joints) {
            const std::vector<Index> found = names.find(joint);
            if (!found.empty() && !mesh_holders.contains(found[0])) return true;
        }
    }
    return false;
}

void add_placeholders(Character& character, std::span<const WeightSet> sets, Report& report) {
    std::vector<std::string_view> paths;
    for (const WeightSet& set : sets)
        paths.insert(paths.end(), set.joints.begin(), set.joints.end());
    // Paths go first, because a plain name may be a step in one.
    const auto is_path = [](std::string_view path) { return path.find('|') != std::string::npos; };
    std::stable_partition(paths.begin(), paths.end(), is_path);

    std::map<std::pair<Index, std::string_view>, Index> made;
    std::set<std::string_view> names;
    for (const std::string_view path : paths) {
        if (names.contains(path)) continue;
        Index parent = no_index;
        for (std::size_t start = path.starts_with('|') ? 1 : 0; start <= path.size();) {
            const std::string_view name = path.substr(start, path.find('|', start) - start);
            const auto [entry, is_new] =
                made.try_emplace({parent, name}, static_cast<Index>(character.nodes.size()));
            if (is_new) character.nodes.push_back({std::string(name), parent, {}, NodeKind::bone});
            names.insert(name);
            parent = entry->second;
            start += name.size() + 1;
        }
    }
    report.warn("placeholder-joints",
                "the character has no skeleton, so its joints are placeholders at the origin",
                made.size());
}

Error points_do_not_fit(const WeightSet& set, const Mesh& mesh) {
    const std::string cause =
        set.weights.size() == mesh.points.size()
            ? fmt::format(
                  "the weights of {} are for points in other places and another order "
                  "than those of mesh {}",
                  in_quotes(set.mesh), in_quotes(mesh.name))
            : fmt::format("the weights of {} are for {} points, but mesh {} has {}{}",
                          in_quotes(set.mesh), set.weights.size(), in_quotes(mesh.name),
                          mesh.points.size(),
                          set.positions.empty() ? ", and there are no positions to match them by"
                                                : ", and is not the same surface");
    return {ErrorCode::mismatch, cause,
            "Use the mesh that the weights came from, or export them again."};
}

void report_match(const PointMatch& match, const std::string& mesh, Report& report) {
    report.note(match.by_position ? "matched-by-position" : "matched-by-number",
                fmt::format("matched the {} points of {} by {}", match.rows.size(), mesh,
                            match.by_position ? "position" : "number"));
    report.warn("points-moved",
                fmt::format("points of {} are not where the file of weights has them", mesh),
                match.moved);
    report.warn("coincident-points",
                fmt::format("told points of {} that share a place apart by their neighbours", mesh),
                match.guessed);
}

class Applier {
public:
    Applier(Character& character, Report& report)
        : character_(character),
          report_(report),
          world_(world_matrices(character, stored_pose(character))),
          names_(character.nodes),
          meshes_(character, names_, world_) {}

    /// A mesh has one skin, so of several sets it takes the one named for that, or else the first.
    std::map<Index, const WeightSet*> assign(std::span<const WeightSet> sets) {
        std::map<Index, const WeightSet*> set_of_mesh;
        std::vector<std::string> spare;
        for (const WeightSet& set : sets) {
            const Index mesh = meshes_.find(set);
            const auto [entry, is_new] = set_of_mesh.try_emplace(mesh, &set);
            if (is_new) continue;
            if (entry->second->mesh != set.mesh) {
                throw Error(ErrorCode::mismatch,
                            fmt::format("the weights of both {} and {} could only be for mesh {}",
                                        in_quotes(entry->second->mesh), in_quotes(set.mesh),
                                        in_quotes(meshes_.name(mesh))),
                            "Export the weights of the character's own meshes alone.");
            }
            const std::optional<Skin>& skin = character_.meshes[mesh].skin;
            const bool is_better = skin && skin->name == set.skin;
            spare.push_back(is_better ? std::exchange(entry->second, &set)->skin : set.skin);
        }
        report_.warn("further-skin", "left out further skins for one mesh: " + list_names(spare),
                     spare.size());
        return set_of_mesh;
    }

    void apply(const WeightSet& set, Index index) {
        Mesh& mesh = character_.meshes[index];
        const WeightSet fitted = fit_to_points(set, index);
        const std::vector<Index> nodes = match_joints(fitted, mesh, character_, names_, report_);
        const std::vector<Index> joints = join_skin(fitted, nodes, index);

        std::vector<PointWeight> weights;
        weights.reserve(fitted.weights.items().size());
        std::size_t unweighted = 0;
        for (Index point = 0; point < mesh.points.size(); ++point) {
            if (total_weight(fitted.weights[point]) <= negligible_weight) ++unweighted;
            for (const auto& [joint, weight] : fitted.weights[point]) {
                if (weight != 0) weights.push_back({point, {joints[joint], weight}});
            }
        }
        mesh.skin->weights = gather_weights(weights, mesh.points.size());
        report_.warn("unweighted-points",
                     fmt::format("points of {} now have no weight", in_quotes(meshes_.name(index))),
                     unweighted);
        if (!set.method) return;
        mesh.skin->method = *set.method;
        mesh.skin->dual_quaternion_share = fitted.dual_quaternion_share;
    }

private:
    /// The set with one row for each point of the mesh, in the mesh's order.
    WeightSet fit_to_points(const WeightSet& set, Index index) {
        const Mesh& mesh = character_.meshes[index];
        const std::string name = in_quotes(meshes_.name(index));
        WeightSet fitted{set.mesh, set.skin, set.joints};
        if (!set.maps.empty()) {
            fitted.weights = sample_maps(set, mesh, report_);
            report_.note("matched-by-uv", fmt::format("matched the {} points of {} by UV",
                                                      mesh.points.size(), name));
            return fitted;
        }
        const std::optional<PointMatch> match = match_points(set, mesh, meshes_.placement(index));
        if (!match) throw points_do_not_fit(set, mesh);
        report_match(*match, name, report_);
        for (const Index row : match->rows) {
            fitted.weights.push_back(set.weights[row]);
            if (set.method != SkinningMethod::blended) continue;
            fitted.dual_quaternion_share.push_back(set.dual_quaternion_share[row]);
        }
        return fitted;
    }

    /// Makes each of `nodes` that has weight a joint of the mesh's skin, and returns their places.
    std::vector<Index> join_skin(const WeightSet& set, std::span<const Index> nodes, Index index) {
        std::optional<Skin>& skin = character_.meshes[index].skin;
        const bool is_new_skin = !skin;
        if (is_new_skin) skin = Skin{set.skin};
        std::map<Index, Index> joint_of_node;
        for (Index joint = 0; joint < skin->joints.size(); ++joint) {
            joint_of_node.emplace(skin->joints[joint].node, joint);
        }
        const std::vector<bool> weighted = weighted_joints(set);
        std::vector<Index> joints(nodes.size(), no_index);
        std::vector<Index> added;
        std::vector<std::string> unknown;
        for (std::size_t at = 0; at < nodes.size(); ++at) {
            if (nodes[at] == no_index) unknown.push_back(set.joints[at]);
            if (nodes[at] == no_index || !(weighted[at] || is_new_skin)) continue;
            const auto [entry, is_new] = joint_of_node.try_emplace(
                nodes[at], static_cast<Index>(skin->joints.size() + added.size()));
            if (is_new) added.push_back(nodes[at]);
            joints[at] = entry->second;
        }
        report_.note("unknown-idle-joint",
                     "left out unknown joints that have no weight: " + list_names(unknown),
                     unknown.size());
        const std::vector<Joint> bound =
            bind_new_joints(character_, index, added, world_, meshes_.placement(index), report_);
        skin->joints.insert(skin->joints.end(), bound.begin(), bound.end());
        if (is_new_skin && std::ranges::count(character_.instances, index, &Instance::mesh) > 1) {
            report_.warn("skinned-instances", "skinned a mesh whose instances now all coincide");
        }
        return joints;
    }

    Character& character_;
    Report& report_;
    std::vector<Mat4> world_;
    NodeFinder names_;
    MeshFinder meshes_;
};

}  // namespace

void apply_weight_sets(Character& character, std::span<const WeightSet> sets, Report& report) {
    if (character.meshes.empty()) {
        throw Error(ErrorCode::mismatch, "the first input has no mesh to take these weights",
                    "Name the character first, and the weights after it.");
    }
    drop_outdated_levels(character, report);
    if (!has_skeleton(character, sets)) add_placeholders(character, sets, report);
    Applier applier(character, report);
    for (const auto& [mesh, set] : applier.assign(sets)) applier.apply(*set, mesh);
}

}  // namespace sinew
