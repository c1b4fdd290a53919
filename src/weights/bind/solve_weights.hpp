#pragma once

#include "sinew/model/report.hpp"
#include "weights/tools/joined_mesh.hpp"

namespace sinew {

/// For each point, weights by node that total one. The surface has no weights, and some extent.
std::vector<Row> solve_weights(const Character& character, const JoinedMesh& joined,
                               const std::vector<bool>& may_take_weight, unsigned max_influences,
                               Report& report);

}  // namespace sinew
