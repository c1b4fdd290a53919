#pragma once

#include <optional>

#include "sinew/model/character.hpp"

namespace sinew::usd {

struct RigJoint {
    std::string path;
    Index node = no_index;  ///< That it stands for. One that was added has none.
    Transform stored;
    Mat4 rest{1.0};
    Mat4 bind{1.0};  ///< To the world.
    /// Keys of its own, or none. The scale is that of `stored` unless `scales`.
    const NodeTrack* track = nullptr;
    bool scales = true;
    bool is_in_animation = true;  ///< Otherwise it keeps `rest`.
    bool is_rebind = false;       ///< It is where its parent is, with another bind.
};

/// How an instance follows the skeleton.
struct RigBinding {
    Mat4 geometry_bind{1.0};
    /// For each joint of its skin and then, if it needs that, for its node: a joint of the rig.
    std::vector<Index> joints;
};

/// A character as UsdSkel wants it. A tree of nodes that has any joint or morph goes into the one
/// skeleton whole, and its rigid meshes are skinned to their nodes. Other trees are Xforms.
struct Rig {
    std::vector<RigJoint> joints;
    /// For each node. One in the skeleton's trees that only holds skinned meshes has no joint.
    std::vector<bool> is_in_skeleton;
    std::vector<Index> joint_of_node;
    std::vector<const NodeTrack*> tracks;
    std::vector<std::optional<RigBinding>> bindings;  ///< For each instance.
};

Rig make_rig(const Character& character, const Clip* clip);

/// The nearest that half precision has, in which UsdSkel keeps the scales of an animation.
Vec3 to_half_precision(const Vec3& scale);
bool fits_half_precision(const Vec3& scale);

}  // namespace sinew::usd
