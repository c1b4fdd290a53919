#pragma once

#include <optional>

#include "skeleton/humanoid.hpp"
#include "skeleton/joint_tree.hpp"

namespace sinew {

/// The roles of a skeleton whose limbs have MikuMikuDance's names. Those are sure, since motions
/// depend on them, while its second legs and its many helpers mislead a search by shape.
std::optional<Humanoid> find_mmd_humanoid(const JointTree& tree);

/// The joint `下半身`, if it carries both legs but not the chest. Otherwise `no_index`.
Index find_mmd_pelvis(const std::vector<Node>& nodes, const Humanoid& roles);

}  // namespace sinew
