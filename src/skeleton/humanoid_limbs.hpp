#pragma once

#include <optional>

#include "skeleton/humanoid.hpp"
#include "skeleton/joint_tree.hpp"

// The steps of `find_humanoid` that look at one limb.
namespace sinew {

enum class LimbKind { arm, leg };

struct FoundLimb {
    Humanoid::Limb limb;
    double length = 0;  ///< Of its two bones.
    double hints = 0;   ///< How many of its joints have a name for this kind of limb.
};

/// The three joints in the chain from `root` that are most like those of an arm or a leg. Others
/// may lie before, between and after them. The limb's partner starts at `other_root`.
std::optional<FoundLimb> find_limb(const JointTree& tree, Index root, Index other_root,
                                   LimbKind kind);

/// `forward` tells the thumb, where names and the shape of the hand do not.
void find_fingers(const JointTree& tree, Humanoid::Limb& arm, const Vec3& forward);

/// Gives roles to the joints between the hips and the arms: of more than three, the ends and the
/// middle.
void set_spine(std::vector<Index> spine, Humanoid& figure);

}  // namespace sinew
