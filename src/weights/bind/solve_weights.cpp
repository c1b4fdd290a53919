#include "weights/bind/solve_weights.hpp"

#include <map>
#include <utility>

#include <Eigen/SparseCholesky>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "model/bounding_box.hpp"
#include "model/weight_rows.hpp"
#include "weights/bind/nearest_joints.hpp"
#include "weights/bind/patches.hpp"
#include "weights/bind/symmetrize.hpp"

namespace sinew {
namespace {

/// Weights are smoothed over this share of the distance to the bone.
constexpr double smoothing_length = 0.5;
/// A shell goes wholly with a joint that has this share of it.
constexpr double rigid_share = 0.75;
/// Taken from every weight, so that a joint's influence ends with no step.
constexpr double least_weight = 0.02;

/// Solves `(L + H) w = H p` for each joint, where L is the Laplacian, p the unsmoothed weights, and
/// H the areas over the squared smoothing lengths. This is the heat equation of Baran and Popović,
/// "Automatic Rigging and Animation of 3D Characters", 2007.
std::vector<Row> diffuse(const CotangentLaplacian& laplacian,
                         std::span<const NearestJoints> nearest, const Report& report) {
    const auto count = static_cast<Index>(nearest.size());
    std::vector<Eigen::Triplet<double, Index>> entries;
    std::map<Index, std::vector<std::pair<Index, double>>> sources;  // By joint.
    for (Index patch = 0; patch < count; ++patch) {
        const double length = smoothing_length * nearest[patch].radius;
        const double heat = laplacian.areas[patch] / (length * length) + 1e-7;
        entries.emplace_back(patch, patch, heat);
        for (const auto& [joint, weight] : nearest[patch].row)
            sources[joint].emplace_back(patch, heat * weight);
    }
    for (const auto& [a, b, weight] : laplacian.edges) {
        entries.insert(entries.end(),
                       {{a, a, weight}, {b, b, weight}, {std::max(a, b), std::min(a, b), -weight}});
    }
    Eigen::SparseMatrix<double> matrix(count, count);
    matrix.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(matrix);

    // Each joint's sources are replaced by its weights.
    std::vector<std::vector<std::pair<Index, double>>*> columns;
    for (auto& [joint, column] : sources) columns.push_back(&column);
    Progress progress(report, "smoothing weights", columns.size());
    parallel_for(columns.size(), [&](std::size_t at) {
        Eigen::VectorXd values = Eigen::VectorXd::Zero(count);
        for (const auto& [patch, heat] : std::exchange(*columns[at], {})) values[patch] = heat;
        values = solver.solve(values).eval();
        for (Index patch = 0; patch < count; ++patch) {
            if (values[patch] > 1e-3) columns[at]->emplace_back(patch, values[patch]);
        }
        progress.step();
    });
    std::vector<Row> rows(count);
    for (const auto& [joint, column] : sources) {
        for (const auto& [patch, weight] : column) rows[patch].push_back({joint, weight});
    }
    for (Index patch = 0; patch < count; ++patch) {
        rows[patch] = unit_row(rows[patch]);
        if (rows[patch].empty()) rows[patch] = nearest[patch].row;
    }
    return rows;
}

/// A shell that one joint dominates, such as a helmet, follows it alone. One that is smaller than
/// its distance from the bone, such as a button, gets the same weights all over.
void keep_shells_rigid(const JoinedMesh& joined, const SurfaceGraph& graph,
                       std::span<const double> areas, std::span<const double> radii,
                       std::vector<Row>& rows) {
    const Rows<Index> shells = find_pieces(graph, std::vector<bool>(graph.size(), true));
    std::vector<Row> means(shells.size());
    std::vector<bool> is_small(shells.size());
    std::map<Index, double> totals;  // By joint.
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        BoundingBox box;
        Vec2 radius(0);
        for (const Index cluster : shells[shell]) {
            const double area = areas[cluster] + 1e-30;
            add_row(means[shell], rows[cluster], area);
            box.add(joined.surface.points[graph.points[cluster][0]]);
            radius += Vec2(radii[cluster], 1) * area;
        }
        is_small[shell] = box.diagonal() < radius.x / radius.y;
        for (const auto& [joint, weight] : means[shell]) totals[joint] += weight;
    }
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        // `unit_row` alone would take the sum over a shell of next to no area for no weights.
        Row mean;
        add_row(mean, means[shell], 1 / total_weight(means[shell]));
        const Influence top = std::ranges::max(mean, {}, &Influence::weight);
        // A body whose limbs are small is still not rigid: they move nothing else.
        const bool is_needed = std::ranges::any_of(means[shell], [&](const Influence& other) {
            return other.joint != top.joint && other.weight > 0.9 * totals[other.joint] &&
                   std::ranges::any_of(shells[shell], [&](Index cluster) {
                       return weight_of(rows[cluster], other.joint) > 0.5;
                   });
        });
        if (top.weight > rigid_share && !is_needed) {
            mean = {{top.joint, 1}};
        } else if (!is_small[shell]) {
            continue;
        }
        for (const Index cluster : shells[shell]) rows[cluster] = mean;
    }
}

/// Takes the first weight that is dropped from those that are kept, so that neighbouring points
/// that keep other joints still agree.
Row keep_largest(Row row, std::size_t most) {
    std::ranges::stable_sort(row, std::greater(), &Influence::weight);
    const double dropped = std::max(row.size() > most ? row[most].weight : 0, least_weight);
    row.resize(std::min(row.size(), most));
    if (row[0].weight <= dropped + 1e-9) return unit_row(row);
    for (Influence& influence : row) influence.weight = std::max(0.0, influence.weight - dropped);
    return without_tiny_weights(unit_row(row));
}

}  // namespace

std::vector<Row> solve_weights(const Character& character, const JoinedMesh& joined,
                               const std::vector<bool>& may_take_weight, unsigned max_influences,
                               Report& report) {
    report.progress("measuring the volume", 0);
    const std::vector<NearestSurface::Corners> triangles = joined.triangles();
    const VoxelVolume volume(joined.surface.points, triangles);
    throw_if_cancelled(report);
    const BodySkeleton skeleton(character, joined.world, may_take_weight, volume);
    const JointFinder finder(volume, skeleton);
    throw_if_cancelled(report);

    const SurfaceGraph graph = weld_seams(joined.surface, joined.rows);
    const CotangentLaplacian laplacian =
        cotangent_laplacian(graph, joined.surface.points, triangles);
    const SurfacePatches patches(joined, graph, laplacian, volume.cell_size());
    std::vector<NearestJoints> nearest(patches.size());
    parallel_for(patches.size(), [&](std::size_t patch) {
        nearest[patch] = finder.at(patches.centres[patch], patches.normals[patch]);
    });
    std::vector<Row> rows =
        patches.interpolate(joined, graph, diffuse(patches.laplacian, nearest, report));

    std::vector<double> radii;
    for (const Index patch : patches.of_cluster) radii.push_back(nearest[patch].radius);
    keep_shells_rigid(joined, graph, laplacian.areas, radii, rows);
    symmetrize(character, joined, graph, may_take_weight, rows);
    for (Row& row : rows) row = keep_largest(std::move(row), max_influences);
    std::vector<Row> of_points;
    of_points.reserve(graph.cluster_of.size());
    for (const Index cluster : graph.cluster_of) of_points.push_back(rows[cluster]);
    return of_points;
}

}  // namespace sinew
