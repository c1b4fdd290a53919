#include <cmath>

#include "geometry/ear_clipping.hpp"
#include "geometry/normals.hpp"
#include "model/math.hpp"
#include "sinew/geometry/triangles.hpp"

namespace sinew {
namespace {

/// A quad is cut from its first corner, as modelling programs do, unless that cut lies outside it.
Index quad_cut_start(std::span<const Vec3> points, std::span<const Index> quad) {
    const auto agreement = [&](Index from) {
        const Vec3& origin = points[quad[from]];
        const Vec3 cut = points[quad[from + 2]] - origin;
        return glm::dot(glm::cross(points[quad[from + 1]] - origin, cut),
                        glm::cross(cut, points[quad[(from + 3) % 4]] - origin));
    };
    return agreement(0) > 0 || agreement(0) >= agreement(1) ? 0 : 1;
}

/// The face as seen along the axis nearest to its normal. Dropping a coordinate is exact, so
/// points in a line stay in one.
std::vector<Vec2> flatten(std::span<const Vec3> points, std::span<const Index> face) {
    const Vec3 normal = area_vector(points, face);
    int along = 0;
    for (int axis = 1; axis < 3; ++axis) {
        if (std::abs(normal[axis]) > std::abs(normal[along])) along = axis;
    }
    int right = (along + 1) % 3;
    int up = (along + 2) % 3;
    if (normal[along] < 0) std::swap(right, up);

    std::vector<Vec2> outline;
    outline.reserve(face.size());
    for (const Index point : face) outline.emplace_back(points[point][right], points[point][up]);
    return outline;
}

}  // namespace

std::vector<Triangle> triangulate(const Mesh& mesh) {
    std::vector<Triangle> triangles;
    triangles.reserve(mesh.triangle_count());
    for (Index face = 0; face < mesh.faces.size(); ++face) {
        const std::span<const Index> points = mesh.faces[face];
        const Index first = mesh.faces.start(face);
        const auto add = [&](Index a, Index b, Index c) {
            triangles.push_back({{first + a, first + b, first + c}, face});
        };
        if (points.size() == 3) {
            add(0, 1, 2);
        } else if (points.size() == 4) {
            const Index from = quad_cut_start(mesh.points, points);
            add(from, from + 1, from + 2);
            add(from + 2, (from + 3) % 4, from);
        } else {
            for (const auto& [a, b, c] : clip_ears(flatten(mesh.points, points))) add(a, b, c);
        }
    }
    return triangles;
}

}  // namespace sinew
