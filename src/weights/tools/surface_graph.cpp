#include "weights/tools/surface_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <glm/geometric.hpp>

#include "geometry/disjoint_sets.hpp"
#include "geometry/topology.hpp"

namespace sinew {
namespace {

/// Past this many in one place, a point or side is compared with the first few only.
constexpr std::size_t most_compared = 16;

/// `pairs` holds a row's number and an item, in any order and perhaps twice.
Rows<Index> gather(std::vector<std::pair<Index, Index>> pairs, std::size_t count) {
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    std::vector<Index> ends(count);
    std::vector<Index> items;
    items.reserve(pairs.size());
    for (const auto& [row, item] : pairs) {
        ++ends[row];
        items.push_back(item);
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    return Rows<Index>::adopt(std::move(ends), std::move(items));
}

SurfaceGraph connect(const Topology& topology, DisjointSets& welded) {
    SurfaceGraph graph;
    std::vector<std::pair<Index, Index>> pairs;
    Index count = 0;
    for (Index point = 0; point < topology.site_of.size(); ++point) {
        const Index leader = welded.find(point);
        graph.cluster_of.push_back(leader == point ? count++ : graph.cluster_of[leader]);
        pairs.emplace_back(graph.cluster_of.back(), point);
    }
    graph.points = gather(std::exchange(pairs, {}), count);

    graph.on_border.resize(count);
    for (std::size_t edge = 0; edge < topology.edges.size(); ++edge) {
        for (const Side& side : topology.edges[edge]) {
            const Index low = graph.cluster_of[side.low_point];
            const Index high = graph.cluster_of[side.high_point];
            pairs.insert(pairs.end(), {{low, high}, {high, low}});
            if (topology.edges[edge].size() == 1)
                graph.on_border[low] = graph.on_border[high] = true;
        }
    }
    graph.neighbours = gather(std::move(pairs), count);
    return graph;
}

}  // namespace

SurfaceGraph weld_seams(const Mesh& mesh, std::span<const Row> rows) {
    const Topology topology = find_topology(mesh);
    DisjointSets welded(mesh.points.size());
    for (std::size_t edge = 0; edge < topology.edges.size(); ++edge) {
        const std::span<const Side> sides = topology.edges[edge];
        for (std::size_t at = 1; at < sides.size(); ++at) {
            const Side& side = sides[at];
            for (const Side& other : sides.first(std::min(at, most_compared))) {
                if (sides.size() > 2 &&
                    !(is_same_row(rows[side.low_point], rows[other.low_point]) &&
                      is_same_row(rows[side.high_point], rows[other.high_point])))
                    continue;
                welded.join(side.low_point, other.low_point);
                welded.join(side.high_point, other.high_point);
            }
        }
    }
    return connect(topology, welded);
}

SurfaceGraph weld_duplicates(const Mesh& mesh, std::span<const Row> rows) {
    const Topology topology = find_topology(mesh);
    DisjointSets welded(mesh.points.size());
    std::vector<Index> leaders;
    for (std::size_t site = 0; site < topology.points.size(); ++site) {
        leaders.clear();
        for (const Index point : topology.points[site]) {
            const auto duplicate = std::ranges::find_if(
                leaders, [&](Index leader) { return is_same_row(rows[leader], rows[point]); });
            if (duplicate != leaders.end()) {
                welded.join(*duplicate, point);
            } else if (leaders.size() < most_compared) {
                leaders.push_back(point);
            }
        }
    }
    return connect(topology, welded);
}

CotangentLaplacian cotangent_laplacian(const SurfaceGraph& graph, std::span<const Vec3> points,
                                       std::span<const std::array<Index, 3>> triangles) {
    CotangentLaplacian laplacian{.areas = std::vector<double>(graph.size())};
    laplacian.edges.reserve(3 * triangles.size());
    for (const std::array<Index, 3>& corners : triangles) {
        for (std::size_t at = 0; at < 3; ++at) {
            const Index b = corners[(at + 1) % 3];
            const Index c = corners[(at + 2) % 3];
            const Vec3 to_b = points[b] - points[corners[at]];
            const Vec3 to_c = points[c] - points[corners[at]];
            const double twice_area = glm::length(glm::cross(to_b, to_c));
            const double cotangent = glm::dot(to_b, to_c) / std::max(twice_area, 1e-300);
            laplacian.edges.push_back(
                {graph.cluster_of[b], graph.cluster_of[c], std::clamp(cotangent / 2, 1e-3, 50.0)});
            laplacian.areas[graph.cluster_of[corners[at]]] += twice_area / 6;
        }
    }
    return laplacian;
}

Rows<Index> find_pieces(const SurfaceGraph& graph, const std::vector<bool>& is_open) {
    return pieces_of(is_open, [&](Index cluster, const auto& visit) {
        for (const Index other : graph.neighbours[cluster]) visit(other);
    });
}

}  // namespace sinew
