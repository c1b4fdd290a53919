#include "formats/gltf/arrangement.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "model/math.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/bind_space.hpp"
#include "weights/tools/export_weights.hpp"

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

bool is_ever_shown(const Placement& placement) {
    return placement.instance.visible || placement.is_keyed;
}

/// For each node, how many meshes at or below it are ever shown. Skinned ones move to the root.
std::vector<std::size_t> count_shown(const Arrangement& arrangement) {
    std::vector<std::size_t> shown(arrangement.nodes.size());
    for (const Placement& placement : arrangement.placements) {
        if (placement.joints.empty() && is_ever_shown(placement)) ++shown[placement.instance.node];
    }
    for (std::size_t node = shown.size(); node-- > 0;) {
        const Index parent = arrangement.nodes[node].parent;
        if (parent != no_index) shown[parent] += shown[node];
    }
    return shown;
}

void give_each_mesh_a_node(const Character& character, Arrangement& arrangement) {
    const std::vector<std::size_t> uses = count_uses(character, arrangement);
    const std::vector<std::size_t> shown = count_shown(arrangement);
    std::vector<Node>& nodes = arrangement.nodes;
    std::vector<bool> taken(nodes.size());
    for (Placement& placement : arrangement.placements) {
        Index& node = placement.instance.node;
        const bool skinned = !placement.joints.empty();
        const bool hides_others = (placement.is_keyed || !placement.instance.visible) &&
                                  shown[node] > (is_ever_shown(placement) ? 1U : 0U);
        if (taken[node] || (skinned ? uses[node] > 0 : hides_others)) {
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

constexpr double scale_tolerance = 1e-4;

/// Floats add whole multiples of 2^-24 exactly, in any order.
constexpr unsigned weight_steps = 1U << 24U;

/// Dual quaternions blend only the rigid part of each matrix. The rest is blended linearly about
/// the mesh's origin, so the origin may move only if that rest is the same for all joints.
Mat4 limit_for_dual_quaternions(const Mat4& bake, std::span<const Mat4> skinning,
                                std::span<const double> loads, bool scales_vary) {
    if (!is_similarity(bake)) return is_mirrored(bake) ? Mat4(Mat3(-1.0)) : Mat4(1.0);
    const Mat4 undo = glm::inverse(bake);
    bool rigid = !scales_vary;
    for (std::size_t i = 0; i < loads.size(); ++i) {
        const Mat4 motion = skinning[i] * undo;
        rigid =
            rigid && (loads[i] == 0 || (is_similarity(motion) &&
                                        std::abs(glm::determinant(motion) - 1) < scale_tolerance));
    }
    return rigid ? bake : Mat4(Mat3(bake));
}

}  // namespace

Arrangement arrange(const Character& character, Report& report) {
    Arrangement arrangement{character.nodes};
    arrangement.bindings.resize(character.meshes.size());
    const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    const bool scaling = scales_vary(character);

    std::vector<bool> is_keyed(character.instances.size());
    for (const Clip& clip : character.clips) {
        for (const VisibilityTrack& track : clip.visibility_tracks) {
            if (!track.visible.empty()) is_keyed[track.instance] = true;
        }
    }

    for (Index source = 0; source < character.instances.size(); ++source) {
        const Instance& instance = character.instances[source];
        const Mesh& mesh = character.meshes[instance.mesh];
        if (mesh.faces.empty()) continue;
        Placement placement{instance, {}, source, is_keyed[source]};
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

std::vector<Index> common_roots(std::span<const Node> nodes, std::span<const Joint> joints) {
    std::vector<Index> line;
    std::set<Index> seen;
    for (Index node = joints[0].node; node != no_index; node = nodes[node].parent) {
        line.push_back(node);
        seen.insert(node);
    }
    auto lowest = line.begin();
    for (const Joint& joint : joints) {
        Index node = joint.node;
        while (node != no_index && seen.insert(node).second) node = nodes[node].parent;
        const auto meeting = std::find(lowest, line.end(), node);
        if (meeting != line.end()) lowest = meeting;
    }
    return {lowest, line.end()};
}

Binding bind_for_gltf(const Mesh& mesh, Index node, std::span<const Mat4> world, bool scales_vary,
                      Report& report) {
    const Skin& skin = *mesh.skin;
    Binding binding{quantized_weights(mesh, weight_steps, report)};
    for (Influence& influence : binding.weights.items()) influence.weight /= weight_steps;

    std::vector<Mat4> skinning = skinning_matrices(skin, world);
    skinning.push_back(world[node]);
    const std::vector<double> loads = corner_loads(mesh, binding.weights, skinning.size());
    binding.uses_mesh_node = loads.back() > 0;
    binding.bake = choose_bind_space(skinning, loads, world[node]);
    if (skin.method != SkinningMethod::linear) {
        binding.bake = limit_for_dual_quaternions(binding.bake, skinning, loads, scales_vary);
    }
    return binding;
}

bool scales_vary(const Character& character) {
    for (const Clip& clip : character.clips) {
        for (const NodeTrack& track : clip.node_tracks) {
            const Vec3 stored = character.nodes[track.node].local.scale;
            const auto any_far = [&](const std::vector<Vec3>& values, const Vec3& from) {
                return std::any_of(values.begin(), values.end(), [&](const Vec3& value) {
                    return glm::distance(value, from) > scale_tolerance * glm::length(stored);
                });
            };
            if (any_far(track.scale.values, stored) || any_far(track.scale.in_slopes, Vec3(0.0)) ||
                any_far(track.scale.out_slopes, Vec3(0.0))) {
                return true;
            }
        }
    }
    // Turning below an uneven scale stretches a joint as surely as scaling it does.
    return !character.clips.empty() &&
           std::any_of(character.nodes.begin(), character.nodes.end(),
                       [](const Node& node) { return !is_similarity(node.local.matrix()); });
}

}  // namespace sinew::gltf
