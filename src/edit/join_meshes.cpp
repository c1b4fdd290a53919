#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "edit/choose_meshes.hpp"
#include "edit/concatenate.hpp"
#include "edit/draws.hpp"
#include "edit/join_groups.hpp"
#include "edit/node_adder.hpp"
#include "edit/space.hpp"
#include "model/bounding_box.hpp"
#include "model/weight_rows.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew {
namespace {

/// Builds one skin for meshes that are in one space.
class SkinJoiner {
public:
    SkinJoiner(const Character& character, NodeAdder& adder, const Mesh& joined)
        : character_(character), adder_(adder), size_(box_around(joined.points).diagonal()) {}

    /// Every point of `part` has weight.
    void add(const Mesh& part, const Skin& skin) {
        std::vector<BoundingBox> moved(skin.joints.size());
        for (std::size_t point = 0; point < part.points.size(); ++point) {
            for (const auto& [joint, weight] : skin.weights[point]) {
                if (weight != 0) moved[joint].add(part.points[point]);
            }
        }
        std::vector<Index> entries;
        for (const Joint& joint : skin.joints) {
            const BoundingBox& box = moved[entries.size()];
            if (box.empty()) unused_.push_back(joint);
            entries.push_back(box.empty() ? no_index : entry_for(joint, box));
        }
        for (Index point = 0; point < part.points.size(); ++point) {
            for (const auto& [joint, weight] : skin.weights[point]) {
                if (weight != 0) weights_.push_back({points_ + point, {entries[joint], weight}});
            }
        }
        points_ += static_cast<Index>(part.points.size());
        shares_.insert(shares_.end(), skin.dual_quaternion_share.begin(),
                       skin.dual_quaternion_share.end());
        shares_.resize(points_);
    }

    Skin finish(const Skin& first) {
        // Only an inverse bind records where a joint with no weight stood.
        for (const Joint& joint : unused_) {
            if (entries_.try_emplace(joint.node).second) joints_.push_back(joint);
        }
        for (Index at = 0; at < joints_.size(); ++at) joints_[at].source_number = at;
        if (first.method != SkinningMethod::blended) shares_.clear();
        return {first.name, first.method, std::move(joints_), gather_weights(weights_, points_),
                std::move(shares_)};
    }

private:
    /// Whether two inverse binds differ on the points in `box` only by single precision.
    [[nodiscard]] bool bind_alike(const Mat4& a, const Mat4& b, const BoundingBox& box) const {
        const BoundingBox gaps = box.transformed(a - b);
        const double scale = std::cbrt(std::abs(glm::determinant(Mat3(a))));
        return glm::length(glm::max(-gaps.low, gaps.high)) <= 2e-6 * size_ * scale;
    }

    Index entry_for(Joint joint, const BoundingBox& box) {
        std::vector<Index>& entries = entries_[joint.node];
        for (const Index entry : entries) {
            if (bind_alike(joints_[entry].inverse_bind, joint.inverse_bind, box)) return entry;
        }
        // Other programs take one bind for each node of a skin, so a child carries the next.
        if (!entries.empty()) {
            joint.node = adder_.add(
                {character_.nodes[joint.node].name + "_bind", joint.node, {}, NodeKind::helper});
        }
        entries.push_back(static_cast<Index>(joints_.size()));
        joints_.push_back(joint);
        return entries.back();
    }

    const Character& character_;
    NodeAdder& adder_;
    double size_;
    std::vector<Joint> joints_;
    std::vector<Joint> unused_;
    std::map<Index, std::vector<Index>> entries_;  ///< By node.
    std::vector<PointWeight> weights_;
    std::vector<double> shares_;
    Index points_ = 0;
};

/// Gives the points that follow the mesh's node full weight on it.
void weight_on_node(Mesh& mesh, Index node) {
    if (!has_unweighted_points(mesh)) return;
    Skin& skin = mesh.skin ? *mesh.skin : mesh.skin.emplace();
    const Influence on_node{static_cast<Index>(skin.joints.size()), 1};
    skin.joints.push_back({node});
    const Rows<Influence> before = std::exchange(skin.weights, {});
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        const auto row = before.empty() ? std::span<const Influence>() : before[point];
        skin.weights.push_back(total_weight(row) > negligible_weight ? row
                                                                     : std::span(&on_node, 1));
    }
}

/// A copy of the instance's mesh in another space, which moves as the instance does.
Mesh skinned_copy(const Character& character, const Instance& instance, const Mat4& into_space) {
    Mesh mesh = character.meshes[instance.mesh];
    weight_on_node(mesh, instance.node);
    if (max_difference(into_space, Mat4(1.0)) < 1e-12) return mesh;
    transform_mesh(mesh, into_space);
    const Mat4 back = glm::inverse(into_space);
    for (Joint& joint : mesh.skin.value().joints) joint.inverse_bind *= back;
    return mesh;
}

/// Gives a mesh the keys of the morphs that it was made of. `sources` has the mesh of each row.
void copy_joined_morph_keys(Character& character, std::span<const Index> sources,
                            const Rows<Index>& morphs, Index joined) {
    std::map<Index, std::size_t> row_of_mesh;
    for (std::size_t row = 0; row < sources.size(); ++row) row_of_mesh[sources[row]] = row;
    for (Clip& clip : character.clips) {
        std::map<Index, Keys<double>> keys;
        for (const MorphTrack& track : clip.morph_tracks) {
            const auto row = row_of_mesh.find(track.mesh);
            if (row != row_of_mesh.end() && !track.weight.empty())
                keys.try_emplace(morphs[row->second][track.morph], track.weight);
        }
        for (auto& [morph, own] : keys)
            clip.morph_tracks.push_back({joined, morph, std::move(own)});
    }
}

/// Appends one mesh and instance for the group.
void add_joined_instance(Character& character, std::span<const JoinPart> group, NodeAdder& adder) {
    const Instance first = character.instances[group[0].instance];
    const bool is_skinned = character.meshes[first.mesh].skin.has_value();
    const bool stays_rigid = !is_skinned && std::ranges::all_of(group, [&](const JoinPart& part) {
        return character.instances[part.instance].node == first.node;
    });
    // A skin keeps its space and its node. Rigid parts alone meet in the world, on a new root.
    const bool keeps_space = is_skinned || stays_rigid;
    const Mat4 from_world = keeps_space ? glm::inverse(group[0].placement) : Mat4(1.0);
    std::vector<Mesh> parts;
    std::vector<Index> sources;
    for (const auto& [at, placement] : group) {
        const Instance& instance = character.instances[at];
        parts.push_back(skinned_copy(character, instance, from_world * placement));
        sources.push_back(instance.mesh);
    }

    Rows<Index> morphs;
    Mesh joined = concatenate_meshes(parts, morphs);
    if (!stays_rigid) {
        SkinJoiner joiner(character, adder, joined);
        for (const Mesh& part : parts) joiner.add(part, part.skin.value());
        joined.skin = joiner.finish(parts[0].skin.value());
    }
    const auto mesh = static_cast<Index>(character.meshes.size());
    const Index node =
        keeps_space ? first.node : adder.add({character.nodes[first.node].name + "_joined"});
    character.instances.push_back({node, mesh});
    character.meshes.push_back(std::move(joined));
    copy_joined_morph_keys(character, sources, morphs, mesh);
}

/// Removes those of the nodes that now do nothing and say nothing.
void remove_emptied_nodes(Character& character, const std::set<Index>& emptied) {
    std::vector<bool> is_kept = joint_nodes(character);
    for (Index node = 0; node < is_kept.size(); ++node) {
        if (!emptied.contains(node) || !character.nodes[node].properties.empty())
            is_kept[node] = true;
    }
    prune_nodes(character, std::move(is_kept));
}

}  // namespace

void join_by_material(Character& character, Report& report, const std::set<Index>& vrm_nodes) {
    const std::size_t draws = count_draws(character);
    const std::vector<std::vector<JoinPart>> groups =
        find_join_groups(character, vrm_nodes, report);
    if (groups.empty()) {
        report.note("meshes-joined", fmt::format("no meshes could be joined: {}, as before",
                                                 counted(draws, "draw")));
        return;
    }
    std::vector<bool> is_kept(character.instances.size() + groups.size(), true);
    std::set<Index> emptied;
    NodeAdder adder(character.nodes);
    for (const std::vector<JoinPart>& group : groups) {
        add_joined_instance(character, group, adder);
        for (const JoinPart& part : group) {
            is_kept[part.instance] = false;
            emptied.insert(character.instances[part.instance].node);
        }
    }
    keep_instances(character, is_kept);
    remove_emptied_nodes(character, emptied);
    report.note("meshes-joined", fmt::format("joined {} meshes into {}: {}, from {}",
                                             std::ranges::count(is_kept, false), groups.size(),
                                             counted(count_draws(character), "draw"), draws));
}

}  // namespace sinew
