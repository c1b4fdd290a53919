#pragma once

#include <vector>

#include "sinew/model/mesh.hpp"

namespace sinew::pack {

/// An order for vertices in which each block of the runtime has few joints between them, since a
/// block costs the same for a joint that moves one vertex as for one that moves them all.
/// `weights` has a row for each point, by ascending joint.
std::vector<Index> order_for_blocks(std::span<const Index> point_of_vertex,
                                    const Rows<Influence>& weights);

}  // namespace sinew::pack
