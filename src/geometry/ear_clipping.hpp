#pragma once

#include <array>
#include <span>
#include <vector>

#include "sinew/model/basics.hpp"

namespace sinew {

/// Cuts a counter-clockwise outline of n points into n - 2 triangles. They cover it exactly if it
/// does not cross itself; it may touch itself, as an outline that was cut open to a hole does.
std::vector<std::array<Index, 3>> clip_ears(std::span<const Vec2> outline);

}  // namespace sinew
