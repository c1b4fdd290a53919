#pragma once

#include <vector>

#include "sinew/runtime/springs.hpp"

namespace sinew::runtime {

/// The arguments for one `Springs`: chains that meet the same colliders.
struct SpringGroup {
    std::vector<SpringChain> chains;
    std::vector<SpringCollider> colliders;
};

/// The spring bones of a file that was converted from VRM, or none. It allocates.
[[nodiscard]] std::vector<SpringGroup> spring_groups(const Asset& asset);

}  // namespace sinew::runtime
