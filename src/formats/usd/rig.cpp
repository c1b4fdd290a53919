#include "formats/usd/rig.hpp"

#include "formats/usd/layer_text.hpp"
#include "model/bounding_box.hpp"
#include "pose/clip_queries.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::usd {
namespace {

/// But for the noise of baking in single precision.
bool is_same_scale(const Vec3& one, const Vec3& other) {
    return glm::all(glm::lessThanEqual(glm::abs(one - other), 2e-5 * glm::abs(other)));
}

bool keeps_scale(const NodeTrack& track, const Vec3& stored) {
    const Keys<Vec3>& keys = track.scale;
    return !(keys.interpolation == Interpolation::cubic && changes(keys)) &&
           std::ranges::all_of(keys.values,
                               [&](const Vec3& key) { return is_same_scale(key, stored); });
}

class RigMaker {
public:
    RigMaker(const Character& character, const Clip* clip)
        : character_(character),
          bound_(find_bind_pose(character)),
          stored_(world_matrices(character, stored_pose(character))) {
        rig_.tracks.resize(character.nodes.size());
        rig_.joint_of_node.assign(character.nodes.size(), no_index);
        if (clip == nullptr) return;
        for (const NodeTrack& track : clip->node_tracks) rig_.tracks[track.node] = &track;
    }

    Rig make() {
        const std::vector<bool> is_needed = choose_nodes();
        for (Index node = 0; node < is_needed.size(); ++node) {
            if (is_needed[node] && rig_.is_in_skeleton[node]) add_node(node);
        }
        for (const Instance& instance : character_.instances) {
            rig_.bindings.push_back(
                rig_.is_in_skeleton[instance.node] ? std::optional(bind(instance)) : std::nullopt);
        }
        return std::move(rig_);
    }

private:
    /// Finds the skeleton's trees, and returns which nodes do more than hold skinned meshes.
    std::vector<bool> choose_nodes() {
        const std::vector<Node>& nodes = character_.nodes;
        const std::vector<bool> is_joint = joint_nodes(character_);
        rig_.is_in_skeleton = is_joint;
        std::vector<bool> is_needed(nodes.size(), true);
        for (const Instance& instance : character_.instances) is_needed[instance.node] = false;
        for (const Instance& instance : character_.instances) {
            const Mesh& mesh = character_.meshes[instance.mesh];
            if (mesh.skin || !mesh.morphs.empty()) rig_.is_in_skeleton[instance.node] = true;
            if (is_joint[instance.node] || has_unweighted_points(mesh))
                is_needed[instance.node] = true;
        }
        mark_ancestors(nodes, rig_.is_in_skeleton);
        for (Index node = 0; node < nodes.size(); ++node) {
            if (nodes[node].parent == no_index) continue;
            rig_.is_in_skeleton[node] = rig_.is_in_skeleton[nodes[node].parent];
            is_needed[nodes[node].parent] = true;
        }
        return is_needed;
    }

    Index add(RigJoint joint, std::string_view name, Index parent) {
        joint.path = (parent == no_index ? "" : rig_.joints[parent].path + '/') + names_.make(name);
        rig_.joints.push_back(std::move(joint));
        return static_cast<Index>(rig_.joints.size() - 1);
    }

    void add_node(Index index) {
        const Node& node = character_.nodes[index];
        Index parent = node.parent == no_index ? no_index : rig_.joint_of_node[node.parent];
        const Mat4 bind = is_singular(bound_.world[index]) ? Mat4(1.0) : bound_.world[index];
        const NodeTrack* track = rig_.tracks[index];
        RigJoint joint{{}, index, node.local, node.local.matrix(), bind, track};

        // A still scale that half precision would spoil, such as 0.01, stays out of the animation.
        joint.is_in_animation = fits_half_precision(node.local.scale) ||
                                (track != nullptr && !keeps_scale(*track, node.local.scale));
        if (!joint.is_in_animation && track != nullptr) {
            const Transform motion{node.local.translation, node.local.rotation};
            parent = add({{}, no_index, motion, motion.matrix(), bind, track, false},
                         node.name + "_motion", parent);
            joint.rest = Transform{.scale = node.local.scale}.matrix();
        }
        rig_.joint_of_node[index] = add(std::move(joint), node.name, parent);
    }

    /// A skeleton has one bind for each joint. A skin that was bound in another pose gets a child
    /// joint with its own.
    Index bind_joint(const Joint& joint, const Mat4& geometry_bind, const BoundingBox& box) {
        const Index main = rig_.joint_of_node[joint.node];
        const auto fits = [&](Index candidate) {
            const RigJoint& own = rig_.joints[candidate];
            const Mat4 error =
                (own.is_rebind ? own.rest : Mat4(1.0)) * glm::inverse(own.bind) * geometry_bind -
                joint.inverse_bind;
            const double size = box.transformed(joint.inverse_bind).diagonal();
            const BoundingBox errors = box.transformed(error);
            return glm::length(errors.centre()) + errors.diagonal() <= 2e-5 * size;
        };
        if (fits(main)) return main;
        std::vector<Index>& rebinds = rebinds_[main];
        if (const auto found = std::ranges::find_if(rebinds, fits); found != rebinds.end())
            return *found;

        RigJoint rebind{.is_rebind = true};
        if (is_singular(joint.inverse_bind)) {
            rebind.rest = joint.inverse_bind * glm::inverse(geometry_bind);
            rebind.is_in_animation = false;
        } else {
            rebind.bind = geometry_bind * glm::inverse(joint.inverse_bind);
        }
        return rebinds.emplace_back(add(rebind, character_.nodes[joint.node].name + "_bind", main));
    }

    RigBinding bind(const Instance& instance) {
        const Mesh& mesh = character_.meshes[instance.mesh];
        if (!mesh.skin) {
            const Index joint = rig_.joint_of_node[instance.node];
            return {rig_.joints[joint].bind, {joint}};
        }
        RigBinding binding{rest_matrix(*mesh.skin, instance, bound_, stored_)};
        BoundingBox box = box_around(mesh.points);
        if (box.empty()) box.add(Vec3(0));
        for (const Joint& joint : mesh.skin->joints)
            binding.joints.push_back(bind_joint(joint, binding.geometry_bind, box));
        if (has_unweighted_points(mesh))
            binding.joints.push_back(bind_joint({instance.node}, binding.geometry_bind, box));
        return binding;
    }

    const Character& character_;
    BindPose bound_;
    std::vector<Mat4> stored_;
    Identifiers names_;
    std::map<Index, std::vector<Index>> rebinds_;
    Rig rig_;
};

}  // namespace

Rig make_rig(const Character& character, const Clip* clip) {
    return RigMaker(character, clip).make();
}

Vec3 to_half_precision(const Vec3& scale) {
    constexpr double largest = 65504;
    Vec3 half = glm::clamp(scale, -largest, largest);
    for (int axis = 0; axis < 3; ++axis) {
        int exponent = 0;
        std::frexp(half[axis], &exponent);
        const double step = std::ldexp(1.0, std::max(exponent - 11, -24));
        half[axis] = std::round(half[axis] / step) * step;
    }
    return half;
}

bool fits_half_precision(const Vec3& scale) {
    return is_same_scale(to_half_precision(scale), scale);
}

}  // namespace sinew::usd
