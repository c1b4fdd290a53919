#pragma once

#include "asset.hpp"
#include "sinew/runtime/animator.hpp"

struct sinew_animator {
    /// The character, and then each library that it has played from.
    std::vector<std::shared_ptr<const sinew_asset>> assets;
    sinew::runtime::Animator animator;
    std::uint32_t layer_count = 1;
    sinew_pose pose{};
};
