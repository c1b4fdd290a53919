#pragma once

#include <span>
#include <vector>

#include "sinew/model/mesh.hpp"

namespace sinew {

/// A mesh's points in its own space, with one weight for each of its morphs.
std::vector<Vec3> morphed_points(const Mesh& mesh, std::span<const double> weights);

}  // namespace sinew
