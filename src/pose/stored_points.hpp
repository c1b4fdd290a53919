#pragma once

#include <vector>

#include "sinew/model/character.hpp"

namespace sinew {

/// The points of every instance in the stored pose, in world space.
std::vector<Vec3> stored_points(const Character& character);

}  // namespace sinew
