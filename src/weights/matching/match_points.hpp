#pragma once

#include <optional>
#include <vector>

#include "sinew/model/weight_set.hpp"

namespace sinew {

struct PointMatch {
    std::vector<Index> rows;  ///< For each point of the mesh, its row in the set.
    bool by_position = false;
    std::size_t moved = 0;    ///< Points that are not where the set has them.
    std::size_t guessed = 0;  ///< Points whose place has several rows, with different weights.
};

/// Pairs a mesh's points with a set's: by number, unless the set's positions show another order or
/// the same surface with other seams. Empty if they do not fit. `placement` takes the mesh to the
/// world.
///
/// Positions agree within 0.02% of the mesh's size. In another order a tenth may have moved, but
/// with other seams only if both have as many distinct positions.
std::optional<PointMatch> match_points(const WeightSet& set, const Mesh& mesh,
                                       const Mat4& placement);

}  // namespace sinew
