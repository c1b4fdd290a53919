#include "weights/bind/bones.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <optional>

#include "model/math.hpp"
#include "skeleton/hierarchy.hpp"
#include "weights/bind/bone_distances.hpp"

namespace sinew {
namespace {

double share_inside(const BodyBone& bone, const VoxelVolume& volume) {
    constexpr int samples = 16;
    int inside = 0;
    for (int at = 0; at < samples; ++at)
        inside += volume.voxel_at(glm::mix(bone.head, bone.tail, (at + 0.5) / samples)) != no_index;
    return double(inside) / samples;
}

/// A file does not say where a last bone ends. It is given the way through the part of the volume
/// that lies beyond its joint.
void add_tails(std::vector<BodyBone>& bones, const VoxelVolume& volume) {
    std::map<Index, std::size_t> last_bones;  // By node.
    for (std::size_t at = 0; at < bones.size(); ++at) {
        if (bones[at].head_node == bones[at].tail_node) last_bones[bones[at].joint] = at;
    }
    const BoneDistances nearest(volume, bones, 1);
    std::vector<glm::dvec4> sums(bones.size(), glm::dvec4(0));
    for (Index voxel = 0; voxel < volume.size(); ++voxel) {
        const Vec3 centre = volume.centre(voxel);
        const BodyBone& bone =
            nearest.at(voxel).empty()
                ? *std::ranges::min_element(
                      bones, {}, [&](const BodyBone& one) { return one.distance_to(centre); })
                : bones[nearest.at(voxel)[0].bone];
        const auto last = last_bones.find(bone.tail_node);
        if (last != last_bones.end() && glm::dot(centre - bone.tail, bone.tail - bone.head) >= 0)
            sums[last->second] += glm::dvec4(centre, 1);
    }
    for (std::size_t at = 0; at < bones.size(); ++at) {
        BodyBone& bone = bones[at];
        if (bone.head_node == bone.tail_node && sums[at].w > 0)
            bone.tail = glm::mix(bone.head, Vec3(sums[at]) / sums[at].w, 1.5);
    }
}

std::vector<unsigned> bones_from_each_node(std::span<const BodyBone> bones, std::size_t nodes) {
    std::vector<unsigned> counts(nodes);
    for (const BodyBone& bone : bones) ++counts[bone.head_node];
    return counts;
}

/// A spine often lies along the back, and a thigh near the outside of its leg. Each lone bone moves
/// sideways to the middle of its part, where the surface around it is nearest to it.
void centre_bones(std::vector<BodyBone>& bones, const VoxelVolume& volume, std::size_t nodes) {
    constexpr int directions = 16;
    const std::vector<unsigned> counts = bones_from_each_node(bones, nodes);
    std::vector<Vec3> shifts(nodes, Vec3(0));
    for (const BodyBone& bone : bones) {
        if (counts[bone.head_node] != 1 || bone.head_node == bone.tail_node) continue;
        const Quat frame = rotation_between({0, 0, 1}, bone.tail - bone.head);
        double most = volume.cell_size() / 2;
        for (int way = 0; way < directions; ++way) {
            const double angle = 2 * std::numbers::pi * way / directions;
            const Vec3 direction = frame * Vec3(std::cos(angle), std::sin(angle), 0);
            const VoxelVolume::Ascent ascent =
                volume.ascend((bone.head + bone.tail) / 2.0, direction);
            if (ascent.gain <= most) continue;
            most = ascent.gain;
            shifts[bone.head_node] = direction * ascent.distance;
        }
    }
    for (BodyBone& bone : bones) {
        bone.head += shifts[bone.head_node];
        bone.tail += shifts[bone.tail_node];
    }
}

/// Where the skeleton branches, as from the hips to the thighs, the last of the way is the limb's.
void shorten_branches(std::vector<BodyBone>& bones, const std::vector<bool>& may_take_weight) {
    const std::vector<unsigned> counts = bones_from_each_node(bones, may_take_weight.size());
    for (BodyBone& bone : bones) {
        if (counts[bone.head_node] > 1 && may_take_weight[bone.tail_node])
            bone.tail = glm::mix(bone.head, bone.tail, 0.6);
    }
}

}  // namespace

BodySkeleton::BodySkeleton(const Character& character, std::span<const Mat4> world,
                           const std::vector<bool>& may_take_weight, const VoxelVolume& volume) {
    const std::vector<Node>& nodes = character.nodes;
    const std::vector<bool> is_joint = joint_nodes(character);
    std::vector<bool> leads_to_joint = may_take_weight;
    mark_ancestors(nodes, leads_to_joint);
    std::vector<Index> owners;
    for (Index node = 0; node < nodes.size(); ++node) {
        const Index parent = nodes[node].parent;
        const Index owner = parent == no_index ? no_index : owners[parent];
        owners.push_back(may_take_weight[node] ? node : owner);
        parents_.push_back(parent);
        places_.emplace_back(world[node][3]);
        if (owner == no_index || !(is_joint[node] || leads_to_joint[node])) continue;
        const BodyBone bone{owner, places_[parent], places_[node], parent, node};
        if (glm::distance(bone.head, bone.tail) > volume.cell_size() / 4 &&
            share_inside(bone, volume) >= 0.5)
            bones_.push_back(bone);
    }
    attach_loose_joints(may_take_weight, volume);
    measure_paths();

    std::vector<bool> has_bone(nodes.size());
    for (const BodyBone& bone : bones_) has_bone[bone.joint] = true;
    for (Index node = 0; node < nodes.size(); ++node) {
        if (may_take_weight[node] && !has_bone[node])
            bones_.push_back({node, places_[node], places_[node], node, node});
    }
    std::ranges::stable_sort(bones_, {}, &BodyBone::joint);
    add_tails(bones_, volume);
    centre_bones(bones_, volume, nodes.size());
    shorten_branches(bones_, may_take_weight);
}

/// Many rigs have their feet on IK controls, and not below their shins. A limb that stops short of
/// such a joint goes on to it.
void BodySkeleton::attach_loose_joints(const std::vector<bool>& may_take_weight,
                                       const VoxelVolume& volume) {
    std::vector<bool> is_attached(places_.size());
    std::vector<bool> has_child(places_.size());
    for (const BodyBone& bone : bones_)
        is_attached[bone.tail_node] = has_child[bone.head_node] = true;
    const auto is_above = [&](Index upper, Index node) {
        while (node != no_index && node != upper) node = parents_[node];
        return node == upper;
    };
    const std::vector<BodyBone> limbs = bones_;
    for (Index node = 0; node < places_.size(); ++node) {
        if (!may_take_weight[node] || is_attached[node]) continue;
        std::optional<BodyBone> best;
        for (const BodyBone& limb : limbs) {
            const BodyBone onward{limb.tail_node, limb.tail, places_[node], limb.tail_node, node};
            const double length = glm::distance(onward.head, onward.tail);
            if (may_take_weight[limb.tail_node] && !has_child[limb.tail_node] &&
                glm::dot(limb.tail - limb.head, onward.tail - onward.head) > 0 &&
                (!best || length < glm::distance(best->head, best->tail)) &&
                share_inside(onward, volume) > 0.8 && !is_above(node, limb.tail_node))
                best = onward;
        }
        if (!best) continue;
        bones_.push_back(*best);
        parents_[node] = best->head_node;
        has_child[best->head_node] = true;
    }
}

void BodySkeleton::measure_paths() {
    depths_.assign(places_.size(), no_index);
    from_root_.resize(places_.size());
    std::vector<Index> chain;
    for (Index first = 0; first < places_.size(); ++first) {
        for (Index node = first; node != no_index && depths_[node] == no_index;
             node = parents_[node])
            chain.push_back(node);
        for (; !chain.empty(); chain.pop_back()) {
            const Index node = chain.back();
            const Index parent = parents_[node];
            depths_[node] = parent == no_index ? 0 : depths_[parent] + 1;
            from_root_[node] =
                parent == no_index
                    ? glm::length(places_[node])
                    : from_root_[parent] + glm::distance(places_[node], places_[parent]);
        }
    }
}

double BodySkeleton::between(Index a, Index b) const {
    const double both = from_root_[a] + from_root_[b];
    while (a != b) {
        Index& deeper = depths_[a] > depths_[b] ? a : b;
        deeper = parents_[deeper];
        if (deeper == no_index) return both;
    }
    return both - 2 * from_root_[a];
}

double BodySkeleton::between(const BodyBone& a, const Vec3& on_a, const BodyBone& b,
                             const Vec3& on_b) const {
    double least = std::numeric_limits<double>::infinity();
    for (const auto& [from, start] :
         {std::pair(a.head_node, a.head), {a.tail_node, places_[a.tail_node]}}) {
        for (const auto& [to, end] :
             {std::pair(b.head_node, b.head), {b.tail_node, places_[b.tail_node]}}) {
            least = std::min(
                least, glm::distance(on_a, start) + between(from, to) + glm::distance(end, on_b));
        }
    }
    return least;
}

}  // namespace sinew
