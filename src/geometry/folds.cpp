#include "geometry/folds.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/normals.hpp"
#include "model/math.hpp"
#include "sinew/geometry/triangles.hpp"

namespace sinew {
namespace {

bool is_folded(const Mesh& mesh, std::span<const Triangle> triangles) {
    const auto facing = [&](const Triangle& triangle) {
        const auto [a, b, c] = triangle.corners;
        const std::span<const Index> point_of = mesh.faces.items();
        return area_vector(mesh.points, std::array{point_of[a], point_of[b], point_of[c]});
    };
    const Vec3 first = facing(triangles.front());
    return std::ranges::any_of(triangles.subspan(1), [&](const Triangle& triangle) {
        return glm::dot(first, facing(triangle)) < 0;
    });
}

}  // namespace

void split_folded_faces(Mesh& mesh, const Mesh& rest) {
    const std::vector<Triangle> triangles = triangulate(rest);
    Mesh split{mesh.name};
    if (!mesh.uv_sets.empty()) split.uv_sets.push_back({mesh.uv_sets[0].name});
    std::vector<Index> points;
    const auto add_face = [&](std::span<const Index> corners) {
        points.clear();
        for (const Index corner : corners) {
            points.push_back(mesh.faces.items()[corner]);
            if (!mesh.normals.empty()) split.normals.push_back(mesh.normals[corner]);
            if (!mesh.uv_sets.empty()) split.uv_sets[0].uvs.push_back(mesh.uv_sets[0].uvs[corner]);
        }
        split.faces.push_back(points);
    };

    std::vector<Index> corners;
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        corners.resize(mesh.faces[face].size());
        const auto own =
            std::span(triangles).subspan(mesh.faces.start(face) - 2 * face, corners.size() - 2);
        if (is_folded(mesh, own) && !is_folded(rest, own)) {
            for (const Triangle& triangle : own) add_face(triangle.corners);
        } else {
            std::iota(corners.begin(), corners.end(), mesh.faces.start(face));
            add_face(corners);
        }
    }
    split.points = std::move(mesh.points);
    mesh = std::move(split);
}

}  // namespace sinew
