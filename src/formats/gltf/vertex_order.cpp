#include "formats/gltf/vertex_order.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include <meshoptimizer.h>

namespace sinew::gltf {
namespace {

std::vector<Index> in_strips(std::vector<Index> indices, std::size_t vertex_count) {
    meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), vertex_count);
    return indices;
}

/// Strips that cross seams, where triangles share points and no vertex.
std::vector<Index> in_strips_of_points(std::span<const Index> indices,
                                       std::span<const Index> points) {
    std::vector<Index> joined;
    for (const Index index : indices) joined.push_back(points[index]);
    std::multimap<std::array<Index, 3>, std::size_t> starts;
    for (std::size_t at = 0; at < joined.size(); at += 3)
        starts.emplace(std::array{joined[at], joined[at + 1], joined[at + 2]}, at);
    joined = in_strips(std::move(joined), points.size());

    std::vector<Index> ordered;
    for (std::size_t at = 0; at < joined.size(); at += 3) {
        const auto found = starts.lower_bound({joined[at], joined[at + 1], joined[at + 2]});
        std::ranges::copy(indices.subspan(found->second, 3), std::back_inserter(ordered));
        starts.erase(found);
    }
    return ordered;
}

/// Numbers the vertices in order of use. Those of one `group` stay together.
VertexOrder number_vertices(std::vector<std::vector<Index>> lists, std::size_t vertex_count,
                            std::span<const Index> groups) {
    VertexOrder order{{}, std::move(lists)};
    std::vector<Index> numbers(vertex_count, no_index);
    std::vector<Index> group_starts(vertex_count, no_index);
    for (const std::vector<Index>& list : order.lists) {
        for (const Index index : list) {
            if (numbers[index] != no_index) continue;
            numbers[index] = static_cast<Index>(order.sources.size());
            order.sources.push_back(index);
            if (!groups.empty())
                group_starts[groups[index]] = std::min(group_starts[groups[index]], numbers[index]);
        }
    }
    if (!groups.empty()) {
        std::ranges::stable_sort(order.sources, {},
                                 [&](Index vertex) { return group_starts[groups[vertex]]; });
        for (Index at = 0; at < order.sources.size(); ++at) numbers[order.sources[at]] = at;
    }
    for (std::vector<Index>& list : order.lists) {
        for (Index& index : list) index = numbers[index];
    }
    return order;
}

std::vector<std::array<Index, 3>> sorted_triangles(std::span<const std::vector<Index>> lists) {
    std::vector<std::array<Index, 3>> triangles;
    for (const std::vector<Index>& list : lists) {
        for (std::size_t at = 0; at < list.size(); at += 3)
            std::ranges::sort(
                triangles.emplace_back(std::array{list[at], list[at + 1], list[at + 2]}));
    }
    std::ranges::sort(triangles);
    return triangles;
}

}  // namespace

std::vector<VertexOrder> candidate_orders(std::span<const TriangleList> lists,
                                          std::span<const Index> points) {
    std::vector<std::vector<Index>> given;
    std::vector<std::vector<Index>> by_vertex;
    std::vector<std::vector<Index>> by_point;
    for (const auto& [indices, keeps_order] : lists) {
        given.push_back(indices);
        by_vertex.push_back(keeps_order ? indices : in_strips(indices, points.size()));
        const bool has_seams =
            std::ranges::any_of(indices, [&](Index at) { return points[at] != at; });
        by_point.push_back(keeps_order || !has_seams ? by_vertex.back()
                                                     : in_strips_of_points(indices, points));
    }
    std::vector orders{number_vertices(by_vertex, points.size(), {}),
                       number_vertices(by_point, points.size(), {}),
                       number_vertices(by_point, points.size(), points)};
    // Separate triangles get the same numbers in any order. Whoever compares two meshes with equal
    // indices pairs their vertices by number, so those must not have moved.
    const auto triangles = sorted_triangles(given);
    for (VertexOrder& order : orders) {
        if (sorted_triangles(order.lists) != triangles) continue;
        order.lists = given;
        std::iota(order.sources.begin(), order.sources.end(), 0);
    }
    return orders;
}

}  // namespace sinew::gltf
