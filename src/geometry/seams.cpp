#include <algorithm>
#include <numeric>

#include <meshoptimizer.h>

#include "sinew/geometry/triangles.hpp"

namespace sinew {
namespace {

template <class Value>
meshopt_Stream stream_of(const std::vector<Value>& values) {
    return {values.data(), sizeof(Value), sizeof(Value)};
}

/// Gives the same number to the corners that agree in their point and in every attribute.
std::vector<Index> group_corners(const Mesh& mesh) {
    std::vector<meshopt_Stream> attributes;
    if (!mesh.normals.empty()) attributes.push_back(stream_of(mesh.normals));
    if (!mesh.tangents.empty()) attributes.push_back(stream_of(mesh.tangents));
    for (const UvSet& set : mesh.uv_sets) attributes.push_back(stream_of(set.uvs));
    for (const ColorSet& set : mesh.color_sets) attributes.push_back(stream_of(set.colors));

    // meshoptimizer wants whole triangles; naming the first corner again changes nothing.
    std::vector<Index> corners(mesh.corner_count());
    std::iota(corners.begin(), corners.end(), 0);
    corners.resize((corners.size() + 2) / 3 * 3, 0);

    // It compares 16 streams at most, so each pass refines the groups of the last.
    std::vector<Index> groups(mesh.faces.items().begin(), mesh.faces.items().end());
    while (!attributes.empty()) {
        std::vector<meshopt_Stream> streams{stream_of(groups)};
        for (; !attributes.empty() && streams.size() < 16; attributes.pop_back()) {
            streams.push_back(attributes.back());
        }
        std::vector<Index> finer(groups.size());
        meshopt_generateVertexRemapMulti(finer.data(), corners.data(), corners.size(),
                                         groups.size(), streams.data(), streams.size());
        groups = std::move(finer);
    }
    return groups;
}

}  // namespace

Vertices split_at_seams(const Mesh& mesh) {
    if (mesh.faces.empty()) return {};
    const std::span<const Index> point_of = mesh.faces.items();
    const std::vector<Index> groups = group_corners(mesh);

    // Count each point's groups, to number the vertices in the order of the points.
    std::vector<bool> seen(std::max(groups.size(), mesh.points.size()), false);
    std::vector<Index> next_vertex(mesh.points.size() + 1, 0);
    for (Index corner = 0; corner < groups.size(); ++corner) {
        if (!seen[groups[corner]]) ++next_vertex[point_of[corner] + 1];
        seen[groups[corner]] = true;
    }
    std::partial_sum(next_vertex.begin(), next_vertex.end(), next_vertex.begin());

    Vertices vertices;
    vertices.first_corner.resize(next_vertex.back());
    vertices.of_corner.reserve(groups.size());
    std::vector<Index> vertex_of_group(seen.size(), no_index);
    for (Index corner = 0; corner < groups.size(); ++corner) {
        Index& vertex = vertex_of_group[groups[corner]];
        if (vertex == no_index) {
            vertex = next_vertex[point_of[corner]]++;
            vertices.first_corner[vertex] = corner;
        }
        vertices.of_corner.push_back(vertex);
    }
    return vertices;
}

}  // namespace sinew
