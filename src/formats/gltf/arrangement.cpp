#include "formats/gltf/arrangement.hpp"

#include <algorithm>
#include <set>

#include "model/math.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::gltf {
namespace {

Index add_helper(std::vector<Node>& nodes, std::string name, Index parent) {
    nodes.push_back({std::move(name), parent, {}, NodeKind::helper});
    return static_cast<Index>(nodes.size() - 1);
}

/// A node that would be a joint twice gets a child to stand in for it.
std::vector<Joint> joints_for(const Skin& skin, const Binding& binding, Index mesh_node,
                              std::vector<Node>& nodes) {
    std::vector<Joint> joints = skin.joints;
    if (binding.uses_mesh_node) joints.push_back({mesh_node});
    const Mat4 undo = glm::inverse(binding.bake);
    std::set<Index> seen;
    for (Joint& joint : joints) {
        joint.inverse_bind = joint.inverse_bind * undo;
        if (!seen.insert(joint.node).second) {
            joint.node = add_helper(nodes, nodes[joint.node].name + "_joint", joint.node);
        }
    }
    return joints;
}

/// For each node, how many things depend on its transform.
std::vector<std::size_t> count_uses(const Character& character, const Arrangement& arrangement) {
    std::vector<std::size_t> uses(arrangement.nodes.size());
    for (const Node& node : arrangement.nodes) {
        if (node.parent != no_index) ++uses[node.parent];
    }
    for (const Placement& placement : arrangement.placements) {
        if (placement.joints.empty()) ++uses[placement.instance.node];
        for (const Joint& joint : placement.joints) ++uses[joint.node];
    }
    for (const Clip& clip : character.clips) {
        for (const NodeTrack& track : clip.node_tracks) ++uses[track.node];
    }
    return uses;
}

void give_each_mesh_a_node(const Character& character, Arrangement& arrangement) {
    const std::vector<std::size_t> uses = count_uses(character, arrangement);
    std::vector<Node>& nodes = arrangement.nodes;
    std::vector<bool> taken(nodes.size());
    for (Placement& placement : arrangement.placements) {
        Index& node = placement.instance.node;
        const bool skinned = !placement.joints.empty();
        if (taken[node] || (skinned && uses[node] > 0)) {
            node = add_helper(nodes, nodes[node].name + "_mesh", skinned ? no_index : node);
            continue;
        }
        taken[node] = true;
        if (skinned) {
            nodes[node].parent = no_index;
            nodes[node].local = {};
        }
    }
}

void join_roots(Arrangement& arrangement) {
    std::vector<Node>& nodes = arrangement.nodes;
    std::vector<Index> root_of(nodes.size());
    for (Index i = 0; i < nodes.size(); ++i) {
        root_of[i] = nodes[i].parent == no_index ? i : root_of[nodes[i].parent];
    }
    std::set<Index> to_join;
    for (const Placement& placement : arrangement.placements) {
        std::set<Index> roots;
        for (const Joint& joint : placement.joints) roots.insert(root_of[joint.node]);
        if (roots.size() > 1) to_join.merge(roots);
    }
    if (to_join.empty()) return;
    const Index common = add_helper(nodes, "skeleton_root", no_index);
    for (const Index root : to_join) nodes[root].parent = common;
}

}  // namespace

Arrangement arrange(const Character& character, Report& report) {
    Arrangement arrangement{character.nodes};
    arrangement.bindings.resize(character.meshes.size());
    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    const bool scaling = scales_vary(character);

    for (const Instance& instance : character.instances) {
        const Mesh& mesh = character.meshes[instance.mesh];
        if (mesh.faces.empty()) continue;
        Placement placement{instance};
        if (mesh.skin) {
            std::optional<Binding>& binding = arrangement.bindings[instance.mesh];
            if (!binding) binding = bind_for_gltf(mesh, instance.node, world, scaling, report);
            placement.joints = joints_for(*mesh.skin, *binding, instance.node, arrangement.nodes);
        }
        arrangement.placements.push_back(std::move(placement));
    }
    give_each_mesh_a_node(character, arrangement);
    join_roots(arrangement);
    return arrangement;
}

}  // namespace sinew::gltf
