#include "weights/bind/patches.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "geometry/disjoint_sets.hpp"
#include "model/math.hpp"

namespace sinew {
namespace {

constexpr std::size_t most_single_clusters = 20'000;

}  // namespace

SurfacePatches::SurfacePatches(const JoinedMesh& joined, const SurfaceGraph& graph,
                               const CotangentLaplacian& fine, double cell_size)
    : width(graph.size() > most_single_clusters ? cell_size : 0) {
    const auto place_of = [&](Index cluster) {
        return joined.surface.points[graph.points[cluster][0]];
    };
    DisjointSets sets(graph.size());
    for (const auto& [from, to, weight] : fine.edges) {
        if (width > 0 && glm::floor(place_of(from) / width) == glm::floor(place_of(to) / width))
            sets.join(from, to);
    }
    std::vector<double> counts;
    for (Index cluster = 0; cluster < graph.size(); ++cluster) {
        const Index leader = sets.find(cluster);
        const Index patch = leader == cluster ? static_cast<Index>(size()) : of_cluster[leader];
        of_cluster.push_back(patch);
        if (leader == cluster) {
            centres.emplace_back(0);
            normals.emplace_back(0);
            laplacian.areas.push_back(0);
            counts.push_back(0);
        }
        centres[patch] += (place_of(cluster) - centres[patch]) / ++counts[patch];
        for (const Index point : graph.points[cluster]) normals[patch] += joined.normals[point];
        laplacian.areas[patch] += fine.areas[cluster];
    }
    for (Vec3& normal : normals) normal = unit_or(normal, Vec3(0));

    // An edge's weight is its width over its length, and it now spans the patches' centres.
    for (const auto& [from, to, weight] : fine.edges) {
        const Index a = of_cluster[from];
        const Index b = of_cluster[to];
        if (a == b) continue;
        const double length = glm::distance(place_of(from), place_of(to));
        const double span = glm::distance(centres[a], centres[b]);
        laplacian.edges.push_back({a, b, span > length ? weight * length / span : weight});
    }
}

std::vector<Row> SurfacePatches::interpolate(const JoinedMesh& joined, const SurfaceGraph& graph,
                                             std::span<const Row> rows) const {
    if (width == 0) return {rows.begin(), rows.end()};
    std::vector<std::vector<Index>> around(size());
    for (const auto& [a, b, weight] : laplacian.edges) {
        if (around[a].empty() || around[a].back() != b) around[a].push_back(b);
        if (around[b].empty() || around[b].back() != a) around[b].push_back(a);
    }
    for (Index patch = 0; patch < size(); ++patch) {
        std::vector<Index>& own = around[patch];
        own.push_back(patch);
        std::ranges::sort(own);
        own.erase(std::unique(own.begin(), own.end()), own.end());
    }
    std::vector<Row> fine(graph.size());
    parallel_for(fine.size(), [&](std::size_t cluster) {
        const Vec3& place = joined.surface.points[graph.points[cluster][0]];
        for (const Index patch : around[of_cluster[cluster]]) {
            const double cells = glm::distance(place, centres[patch]) / width;
            if (cells < 2) add_row(fine[cluster], rows[patch], std::exp(-3 * cells * cells));
        }
        fine[cluster] = unit_row(fine[cluster]);
    });
    return fine;
}

}  // namespace sinew
