#include "sinew/weights/bind.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "edit/space.hpp"
#include "model/bounding_box.hpp"
#include "model/math.hpp"
#include "sinew/model/error.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/names.hpp"
#include "skeleton/unique_names.hpp"
#include "weights/bind/placement.hpp"
#include "weights/bind/solve_weights.hpp"
#include "weights/transfer/adopt_skeleton.hpp"

namespace sinew {
namespace {

/// Leaves the meshes where they were bound, each on a node of its own.
void remove_skeleton(Character& character) {
    const BindPose bound = find_bind_pose(character);
    std::vector<Node> nodes;
    const std::vector<Index> first_nodes = mesh_nodes(character);
    for (Instance& instance : character.instances) {
        nodes.push_back({character.nodes[instance.node].name});
        if (!character.meshes[instance.mesh].skin && instance.node != first_nodes[instance.mesh]) {
            nodes.back().local = Transform::from_matrix(
                bound.world[instance.node] * inverse_or_identity(bound.placements[instance.mesh]));
        }
        instance.node = static_cast<Index>(nodes.size() - 1);
    }
    character.nodes = std::move(nodes);
    character.clips.clear();
    character.stated_roles.clear();
    for (std::size_t mesh = 0; mesh < character.meshes.size(); ++mesh) {
        character.meshes[mesh].skin.reset();
        transform_mesh(character.meshes[mesh], bound.placements[mesh]);
    }
}

/// Throws if a mesh that is not to be bound would lose its skin, or the joint that carries it.
void require_all_followers(const Character& character, const Scope& scope) {
    const std::vector<Index> carriers = carrying_joints(character);
    std::vector<std::string> stranded;
    for (Index mesh = 0; mesh < carriers.size(); ++mesh) {
        if (!scope.has_mesh(mesh) && (character.meshes[mesh].skin || carriers[mesh] != no_index))
            stranded.push_back(character.meshes[mesh].name);
    }
    if (stranded.empty()) return;
    throw Error(
        ErrorCode::usage,
        "--skeleton would replace the skeleton that other meshes follow: " + list_names(stranded),
        "Leave out --mesh to bind them too, or --skeleton to keep it.");
}

/// Returns the pose in which `skeleton` was bound, for the character's nodes.
std::vector<Mat4> replace_skeleton(Character& character, const Character& skeleton) {
    if (std::ranges::any_of(joint_nodes(character), std::identity())) remove_skeleton(character);
    const std::vector<Index> counterparts = adopt_skeleton(character, skeleton);
    std::vector<Mat4> world = world_matrices(character, stored_pose(character));
    const std::vector<Mat4> bound = find_bind_pose(skeleton).world;
    const std::vector<bool> is_joint = joint_nodes(skeleton);
    for (std::size_t node = 0; node < counterparts.size(); ++node) {
        if (counterparts[node] == no_index) continue;
        world[counterparts[node]] = bound[node];
        if (is_joint[node]) character.nodes[counterparts[node]].kind = NodeKind::bone;
    }
    std::ranges::copy(skeleton.origin.files, std::back_inserter(character.origin.files));
    return world;
}

/// Skinned meshes as they were bound. If any has no skin, all are in the stored pose.
JoinedMesh surface_without_weights(Character character, const std::vector<Index>& meshes) {
    const bool are_skinned = std::ranges::all_of(
        meshes, [&](Index mesh) { return character.meshes[mesh].skin.has_value(); });
    // Weights decide where a bind pose stands, and the old ones are to decide nothing.
    for (Mesh& mesh : character.meshes) {
        if (!are_skinned || !mesh.skin || mesh.skin->joints.empty()) continue;
        mesh.skin->weights = {};
        for (std::size_t point = 0; point < mesh.points.size(); ++point)
            mesh.skin->weights.push_back(
                {{static_cast<Index>(point % mesh.skin->joints.size()), 1}});
    }
    JoinedMesh joined =
        join_meshes(character, meshes, are_skinned ? PoseKind::bound : PoseKind::stored);
    std::ranges::fill(joined.rows, Row());
    return joined;
}

/// For each node, whether it is named as a rig's control or as the marker at the end of a bone.
std::vector<bool> controls_and_markers(const std::vector<Node>& nodes,
                                       const std::vector<bool>& is_joint) {
    const std::vector<std::size_t> sizes = subtree_sizes(nodes);
    std::vector<bool> found(nodes.size());
    for (Index node = 0; node < nodes.size(); ++node) {
        const std::vector<std::string> words = words_of(nodes[node].name);
        // A foot's roll hangs from a control, and a twist bone of that name from a limb.
        const bool is_under_control = nodes[node].parent != no_index && found[nodes[node].parent];
        found[node] = has_word(words, {"pole", "target", "ctrl", "ctl", "control"}) ||
                      (is_under_control && has_word(words, {"roll", "pivot"})) ||
                      (sizes[node] == 1 && has_word(words, {"end", "nub", "site"}));
    }
    // An IK goal that has a deforming joint below it is also a bone of the foot or the hand.
    std::vector<bool> carries(nodes.size());
    for (std::size_t node = nodes.size(); node-- > 0;) {
        if (!carries[node] && has_word(words_of(nodes[node].name), {"ik"})) found[node] = true;
        if (nodes[node].parent != no_index && (carries[node] || (is_joint[node] && !found[node])))
            carries[nodes[node].parent] = true;
    }
    return found;
}

/// All but controls, markers at the ends of bones, and a root that only carries the body along.
std::vector<bool> deforming_joints(const Character& character, const JoinedMesh& joined,
                                   Report& report) {
    const std::vector<Node>& nodes = character.nodes;
    std::vector<bool> all = joint_nodes(character);
    const std::vector<bool> is_control = controls_and_markers(nodes, all);
    const std::vector<std::size_t> sizes = subtree_sizes(nodes);
    const BoundingBox box = box_around(joined.surface.points);
    std::vector<bool> kept = all;
    std::vector<std::string> left_out;
    for (Index node = 0; node < nodes.size(); ++node) {
        if (!all[node]) continue;
        const bool is_top = nodes[node].parent == no_index || !kept[nodes[node].parent];
        const bool is_root =
            is_top && sizes[node] > 1 &&
            joined.world[node][3].y < box.low.y + 0.02 * box.sides().y &&
            has_word(words_of(nodes[node].name), {"root", "rootnode", "master", "main", "global",
                                                  "reference", "armature", "origin"});
        if (is_root || is_control[node]) {
            kept[node] = false;
            left_out.push_back(nodes[node].name);
        }
    }
    if (std::count(kept.begin(), kept.end(), true) == 0) return all;
    report.note("joints-not-bound",
                "gave no weight to what seem to be roots, controls or end markers, which --joint "
                "can name: " +
                    list_names(left_out),
                left_out.size());
    return kept;
}

std::vector<bool> joints_to_bind(const Character& character, const JoinedMesh& joined,
                                 const WeightScope& scope, Report& report) {
    std::vector<bool> joints = scope.joints.empty() ? deforming_joints(character, joined, report)
                                                    : nodes_named(character, scope.joints);
    // A name may fit a mesh's node as well as a joint.
    const std::vector<bool> is_joint = joint_nodes(character);
    for (const Instance& instance : character.instances)
        joints[instance.node] = joints[instance.node] && is_joint[instance.node];
    // A locked joint cannot be given weight, so a point that was offered only that would stay bare.
    const std::vector<bool> is_locked = nodes_named(character, scope.locked);
    for (std::size_t node = 0; node < joints.size(); ++node)
        joints[node] = joints[node] && !is_locked[node] && !is_singular(joined.world[node]);
    if (std::count(joints.begin(), joints.end(), true) > 0) return joints;
    throw Error(ErrorCode::mismatch, "there is no joint to bind to",
                "Give a file with a skeleton as --skeleton, or name nodes with --joint.");
}

/// Takes from `meshes` those with no skin that lie far from the skeleton, as a floor does.
void leave_out_scenery(const Character& character, std::vector<Index>& meshes, Report& report) {
    const auto is_bare = [&](Index mesh) { return !character.meshes[mesh].skin; };
    if (meshes.size() < 2 || std::ranges::none_of(meshes, is_bare)) return;
    const std::vector<bool> is_far = find_far_meshes(
        join_meshes(character, meshes, PoseKind::stored), character.nodes, joint_nodes(character));
    std::vector<Index> kept;
    std::vector<std::string> left_out;
    for (std::size_t at = 0; at < meshes.size(); ++at) {
        if (is_far[at] && is_bare(meshes[at])) {
            left_out.push_back(character.meshes[meshes[at]].name);
        } else {
            kept.push_back(meshes[at]);
        }
    }
    meshes = std::move(kept);
    report.warn("meshes-not-bound",
                "gave no skin to meshes that lie far from the skeleton, which --mesh can name: " +
                    list_names(left_out),
                left_out.size());
}

/// A skin ignores its instance's node, so each further instance of those of `meshes` that have none
/// yet gets a copy, which joins them.
void separate_instances(Character& character, std::vector<Index>& meshes) {
    std::vector<bool> is_bare(character.meshes.size());
    for (const Index mesh : meshes) is_bare[mesh] = !character.meshes[mesh].skin;
    std::vector<bool> is_taken(character.meshes.size());
    for (Instance& instance : character.instances) {
        const Index shared = instance.mesh;
        if (is_bare[shared] && is_taken[shared]) {
            instance.mesh = meshes.emplace_back(static_cast<Index>(character.meshes.size()));
            character.meshes.push_back(character.meshes[shared]);
            for (Clip& clip : character.clips) {
                for (std::size_t at = 0, end = clip.morph_tracks.size(); at < end; ++at) {
                    const MorphTrack& track = clip.morph_tracks[at];
                    if (track.mesh == shared)
                        clip.morph_tracks.push_back({instance.mesh, track.morph, track.weight});
                }
            }
        }
        is_taken[shared] = true;
    }
}

/// Gives each mesh with no skin an empty one, bound to the joints where `joined` has them.
void add_skins(Character& character, const JoinedMesh& joined, const std::vector<bool>& joints) {
    const std::vector<Mat4> stored = world_matrices(character, stored_pose(character));
    const std::vector<Index> nodes = mesh_nodes(character);
    for (const Index index : joined.meshes) {
        Mesh& mesh = character.meshes[index];
        if (mesh.skin) continue;
        const Mat4 placement = nodes[index] == no_index ? Mat4(1.0) : stored[nodes[index]];
        Skin& skin = mesh.skin.emplace();
        skin.weights = Rows<Influence>::adopt(std::vector<Index>(mesh.points.size()), {});
        for (Index node = 0; node < joints.size(); ++node) {
            if (joints[node])
                skin.joints.push_back({node, glm::inverse(joined.world[node]) * placement,
                                       static_cast<Index>(skin.joints.size())});
        }
    }
}

}  // namespace

void bind_weights(Character& character, const SkinBindOptions& options, const WeightScope& scope,
                  Report& report) {
    if (options.max_influences == 0)
        throw Error(ErrorCode::usage, "a point cannot have no influences", "Allow 1 or more.");
    Character result = character;
    std::vector<Mat4> as_bound;
    if (options.skeleton != nullptr) {
        require_all_followers(result, Scope(result, {scope.meshes}));
        as_bound = replace_skeleton(result, *options.skeleton);
    }
    std::vector<Index> targets = target_meshes(result, scope);
    if (scope.meshes.empty()) leave_out_scenery(result, targets, report);
    separate_instances(result, targets);

    // Clothes are measured through the body under them, though that keeps its weights.
    std::vector<Index> meshes = targets;
    for (Index mesh = 0; mesh < result.meshes.size(); ++mesh) {
        if (result.meshes[mesh].skin && !result.meshes[mesh].faces.empty() &&
            std::ranges::count(meshes, mesh) == 0)
            meshes.push_back(mesh);
    }
    JoinedMesh joined = surface_without_weights(result, meshes);
    if (const double size = box_around(joined.surface.points).diagonal();
        !(size > 1e-9 && size < 1e12))
        throw Error(ErrorCode::mismatch, "the mesh has no size, or far too much",
                    "Check its scale with `sinew check`.");
    const std::vector<bool> joints = joints_to_bind(result, joined, scope, report);
    if (!as_bound.empty()) {
        // A mesh is modelled for the bind pose, unless it clearly fits the stored one.
        const double to_stored = gap_to_skeleton(joined, result.nodes, joints);
        joined.world.swap(as_bound);
        if (to_stored < 0.9 * gap_to_skeleton(joined, result.nodes, joints))
            joined.world.swap(as_bound);
    }
    require_mesh_on_skeleton(joined, result.nodes, joints);

    const std::vector<Row> rows =
        solve_weights(result, joined, joints, options.max_influences, report);
    joined.meshes = targets;  // They come first.
    add_skins(result, joined, joints);
    assign_rows(result, joined, rows, Scope(result, {.locked = scope.locked}), report);
    character = std::move(result);
}

}  // namespace sinew
