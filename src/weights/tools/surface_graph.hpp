#pragma once

#include <array>

#include "weights/tools/rows.hpp"

namespace sinew {

/// A mesh whose points are gathered into *clusters*, each of which gets one set of weights.
struct SurfaceGraph {
    std::vector<Index> cluster_of;  ///< For each point.
    Rows<Index> points;             ///< For each cluster, ascending.
    Rows<Index> neighbours;         ///< For each cluster, those across an edge.
    std::vector<bool> on_border;    ///< For each cluster: whether the surface ends there.

    [[nodiscard]] std::size_t size() const { return points.size(); }
};

/// Joins the two sides of each seam. Surfaces that merely touch stay apart. `rows` are the points'
/// weights as `unit_row` gives them, and tell which side is which where several meet in one edge.
SurfaceGraph weld_seams(const Mesh& mesh, std::span<const Row> rows);

/// Joins the points that have both the same place and the same weights.
SurfaceGraph weld_duplicates(const Mesh& mesh, std::span<const Row> rows);

/// One triangle's part in the cotangent Laplacian, for one of its edges.
struct CotangentEdge {
    Index from = 0;  ///< A cluster, as `to` is.
    Index to = 0;
    double weight = 0;  ///< Above zero and bounded, so that no sliver can make a system singular.
};

struct CotangentLaplacian {
    std::vector<CotangentEdge> edges;
    std::vector<double> areas;  ///< For each cluster, a third of those of its triangles.
};

CotangentLaplacian cotangent_laplacian(const SurfaceGraph& graph, std::span<const Vec3> points,
                                       std::span<const std::array<Index, 3>> triangles);

template <class Neighbours>
Rows<Index> pieces_of(const std::vector<bool>& is_open, const Neighbours& for_each_neighbour) {
    std::vector<bool> is_waiting = is_open;
    Rows<Index> pieces;
    std::vector<Index> piece;
    const auto reach = [&](Index cluster) {
        if (is_waiting[cluster]) piece.push_back(cluster);
        is_waiting[cluster] = false;
    };
    for (Index first = 0; first < is_open.size(); ++first) {
        piece.clear();
        reach(first);
        for (std::size_t done = 0; done < piece.size();) for_each_neighbour(piece[done++], reach);
        if (!piece.empty()) pieces.push_back(piece);
    }
    return pieces;
}

/// The clusters of each piece of the surface that hangs together, among those that `is_open`.
Rows<Index> find_pieces(const SurfaceGraph& graph, const std::vector<bool>& is_open);

}  // namespace sinew
