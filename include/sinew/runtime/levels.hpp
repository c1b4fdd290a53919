#pragma once

#include <span>

#include "sinew/runtime/asset.hpp"

namespace sinew::runtime {

/// A simpler mesh, to skin and draw in place of an instance's own, with the same node and the same
/// morph weights. It has a palette of its own.
struct LevelOfDetail {
    float error;  ///< The farthest that it was measured from the full mesh, in the file's units.
    Mesh mesh;
};

/// The lower levels of detail of one of the asset's instances, from level 1. There may be none.
[[nodiscard]] std::span<const LevelOfDetail> levels_of_detail(const Asset& asset,
                                                              const Instance& instance);

}  // namespace sinew::runtime
