#pragma once

#include "runtime/solving.hpp"
#include "sinew/runtime/ik.hpp"

namespace sinew::runtime::solving {

/// Whether `solve_two_bone` takes these nodes in this pose.
bool is_solvable(const PosedSkeleton& skeleton, const Limb& limb);

}  // namespace sinew::runtime::solving
