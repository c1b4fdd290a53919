#include "weights/transfer/inpaint.hpp"

#include <algorithm>
#include <map>

#include <Eigen/SparseCholesky>

#include "base/parallel.hpp"
#include "model/bounding_box.hpp"
#include "model/math.hpp"

namespace sinew {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Entries = std::vector<Eigen::Triplet<double, Index>>;

Sparse sparse_of(std::size_t size, const Entries& entries) {
    Sparse matrix(static_cast<Eigen::Index>(size), static_cast<Eigen::Index>(size));
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

/// L + L M^-1 L, for the cotangent Laplacian L and the lumped areas M of the surface at unit size.
/// Areas are kept above zero, so no sliver can make it singular.
Sparse bending_energy(const JoinedMesh& joined, const SurfaceGraph& graph) {
    const std::vector<Vec3>& points = joined.surface.points;
    const double size = std::max(box_around(points).diagonal(), 1e-30);
    Entries entries;
    const CotangentLaplacian cotangents = cotangent_laplacian(graph, points, joined.triangles());
    for (const auto& [a, b, weight] : cotangents.edges) {
        entries.insert(entries.end(),
                       {{a, a, weight}, {b, b, weight}, {a, b, -weight}, {b, a, -weight}});
    }
    const Eigen::VectorXd areas =
        Eigen::VectorXd::Map(cotangents.areas.data(), std::ssize(cotangents.areas)) / (size * size);
    const Sparse laplacian = sparse_of(graph.size(), entries);
    const Eigen::VectorXd inverse_areas =
        areas.cwiseMax(1e-3 * areas.mean() + 1e-14).cwiseInverse();
    return laplacian + Sparse(laplacian * inverse_areas.asDiagonal()) * laplacian;
}

/// Fills one hole. Clusters of other holes that are within two edges of it count as if they were in
/// it, so `hole` must include them. `place_of` gives each cluster's place in its own hole.
void fill(const Sparse& energy, std::span<const Index> hole, std::span<const Index> place_of,
          std::vector<Row>& rows) {
    const auto count = static_cast<Eigen::Index>(hole.size());
    Entries entries;
    std::map<Index, Eigen::VectorXd> pulls;
    for (const Index cluster : hole) {
        for (Sparse::InnerIterator entry(energy, cluster); entry; ++entry) {
            const auto other = static_cast<Index>(entry.row());
            if (place_of[other] != no_index) {
                entries.emplace_back(place_of[other], place_of[cluster], entry.value());
                continue;
            }
            for (const auto& [node, weight] : rows[other]) {
                Eigen::VectorXd& pull = pulls[node];
                if (pull.size() == 0) pull.setZero(count);
                pull[place_of[cluster]] -= entry.value() * weight;
            }
        }
    }
    if (pulls.empty()) return;
    const Eigen::SimplicialLDLT<Sparse> solver(sparse_of(hole.size(), entries));
    if (solver.info() != Eigen::Success) return;

    std::vector<Eigen::VectorXd*> columns;
    columns.reserve(pulls.size());
    for (auto& [node, pull] : pulls) columns.push_back(&pull);
    parallel_for(columns.size(),
                 [&](std::size_t at) { *columns[at] = solver.solve(*columns[at]).eval(); });
    for (const Index cluster : hole) {
        Row row;
        for (const auto& [node, weights] : pulls) {
            if (std::isfinite(weights[place_of[cluster]]))
                row.push_back({node, weights[place_of[cluster]]});
        }
        rows[cluster] = without_tiny_weights(std::move(row));
    }
}

}  // namespace

void inpaint(const JoinedMesh& joined, const SurfaceGraph& graph, std::vector<Row>& rows,
             Report& report) {
    std::vector<bool> is_open(rows.size());
    std::transform(rows.begin(), rows.end(), is_open.begin(), std::mem_fn(&Row::empty));
    if (std::count(is_open.begin(), is_open.end(), true) == 0) return;
    report.progress("filling in weights", 0);
    const Sparse energy = bending_energy(joined, graph);
    const Rows<Index> holes = pieces_of(is_open, [&](Index cluster, const auto& reach) {
        for (Sparse::InnerIterator entry(energy, cluster); entry; ++entry)
            reach(static_cast<Index>(entry.row()));
    });
    std::vector<Index> place_of(rows.size(), no_index);
    for (std::size_t hole = 0; hole < holes.size(); ++hole) {
        for (Index at = 0; at < holes[hole].size(); ++at) place_of[holes[hole][at]] = at;
    }
    report.progress("filling in weights", 0.2);
    parallel_for(holes.size(),
                 [&](std::size_t hole) { fill(energy, holes[hole], place_of, rows); });
}

}  // namespace sinew
