#pragma once

#include <span>

#include "sinew/model/mesh.hpp"

namespace sinew {

struct PointWeight {
    Index point = 0;
    Influence influence;
};

/// Gathers weights, given in any order, by point. Those of one joint on one point add up, and
/// zeros are left out. Every point must be below `point_count`.
Rows<Influence> gather_weights(std::span<const PointWeight> weights, std::size_t point_count);

/// None if the mesh has no skin.
inline std::span<const Joint> joints_of(const Mesh& mesh) {
    return mesh.skin ? mesh.skin->joints : std::span<const Joint>();
}

double total_weight(std::span<const Influence> influences);

/// A point whose weights total no more than this follows its mesh's node.
inline constexpr double negligible_weight = 1e-12;

}  // namespace sinew
