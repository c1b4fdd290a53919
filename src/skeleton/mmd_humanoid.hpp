#pragma once

#include <optional>

#include "skeleton/humanoid.hpp"
#include "skeleton/joint_tree.hpp"

namespace sinew {

/// The roles of a skeleton whose limbs have MikuMikuDance's names. Those are sure, since motions
/// depend on them, while its second legs and its many helpers mislead a search by shape.
std::optional<Humanoid> find_mmd_humanoid(const JointTree& tree);

}  // namespace sinew
