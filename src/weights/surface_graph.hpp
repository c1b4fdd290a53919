#pragma once

#include "weights/rows.hpp"

namespace sinew {

/// A mesh whose points are gathered into *knots*, each of which gets one set of weights.
struct SurfaceGraph {
    std::vector<Index> knot_of;   ///< For each point.
    Rows<Index> points;           ///< For each knot, ascending.
    Rows<Index> neighbours;       ///< For each knot, those across an edge.
    std::vector<bool> on_border;  ///< For each knot: whether the surface ends there.

    [[nodiscard]] std::size_t size() const { return points.size(); }
};

/// Joins the two sides of each seam. Surfaces that merely touch stay apart. `rows` are the points'
/// weights as `unit_row` gives them, and tell which side is which where several meet in one edge.
SurfaceGraph weld_seams(const Mesh& mesh, std::span<const Row> rows);

/// Joins the points that have both the same place and the same weights.
SurfaceGraph weld_twins(const Mesh& mesh, std::span<const Row> rows);

}  // namespace sinew
