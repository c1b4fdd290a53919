#include "render/clipping.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace sinew::render {
namespace {

/// Triangles are also cut this many pixels from the centre, so that integers cannot overflow.
constexpr double guard_band = 1 << 13;

/// Makes any place in subpixels positive, so that truncating it rounds down.
constexpr int bias = 1 << 24;

struct Corner {
    Vec3 view;
    Vec3 weights;
};

struct Plane {
    Vec3 normal;
    double offset = 0;

    /// Negative outside.
    [[nodiscard]] double side(const Vec3& point) const { return glm::dot(normal, point) + offset; }
};

std::array<Plane, 5> bounding_planes(const Camera& camera) {
    const double slope = guard_band / camera.focal_length;
    return {{{{0, 0, -1}, -1},
             {{1, 0, -slope}},
             {{-1, 0, -slope}},
             {{0, 1, -slope}},
             {{0, -1, -slope}}}};
}

/// Always works from the inner end, so two triangles that share an edge get the same point.
Corner crossing(const Plane& plane, const Corner& inner, const Corner& outer) {
    const double inner_side = plane.side(inner.view);
    const double share = inner_side / (inner_side - plane.side(outer.view));
    return {glm::mix(inner.view, outer.view, share), glm::mix(inner.weights, outer.weights, share)};
}

std::vector<Corner> cut(const std::vector<Corner>& polygon, const Plane& plane) {
    std::vector<Corner> kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const Corner& from = polygon[index];
        const Corner& to = polygon[(index + 1) % polygon.size()];
        const bool from_inside = plane.side(from.view) >= 0;
        if (from_inside) kept.push_back(from);
        if (from_inside != (plane.side(to.view) >= 0)) {
            kept.push_back(from_inside ? crossing(plane, from, to) : crossing(plane, to, from));
        }
    }
    return kept;
}

void project(const Camera& camera, const std::array<Corner, 3>& corners, ScreenTriangle triangle,
             std::vector<ScreenTriangle>& out) {
    for (std::size_t index = 0; index < 3; ++index) {
        const auto& [view, weights] = corners[index];
        const Vec2 pixels = camera.to_pixels(view);
        // Rounding can defeat the cuts when a triangle is vastly larger than the near distance.
        if (!(view.z < 0 && std::abs(pixels.x) + std::abs(pixels.y) < 4 * guard_band)) return;
        triangle.corners[index] = glm::ivec2(pixels * double{subpixels} + (bias + 0.5)) - bias;
        triangle.weights_over_depth[index] = Vec3f(weights / -view.z);
    }
    const glm::ivec2 u = triangle.corners[1] - triangle.corners[0];
    const glm::ivec2 v = triangle.corners[2] - triangle.corners[0];
    const std::int64_t area = std::int64_t{u.x} * v.y - std::int64_t{u.y} * v.x;
    if (area == 0) return;
    if (area < 0) {
        std::swap(triangle.corners[1], triangle.corners[2]);
        std::swap(triangle.weights_over_depth[1], triangle.weights_over_depth[2]);
    }
    out.push_back(triangle);
}

}  // namespace

void clip_and_project(const Camera& camera, const std::array<Vec3, 3>& view, Index drawable,
                      Index facet, std::vector<ScreenTriangle>& out) {
    const ScreenTriangle source{.drawable = drawable, .facet = facet};
    const std::array<Corner, 3> whole{
        {{view[0], {1, 0, 0}}, {view[1], {0, 1, 0}}, {view[2], {0, 0, 1}}}};
    const auto is_inside = [&](const Vec3& point) {
        return point.z <= -1 &&
               std::max(std::abs(point.x), std::abs(point.y)) * camera.focal_length <
                   -point.z * guard_band;
    };
    if (std::ranges::all_of(view, is_inside)) {
        project(camera, whole, source, out);
        return;
    }

    std::vector<Corner> polygon(whole.begin(), whole.end());
    for (const Plane& plane : bounding_planes(camera)) polygon = cut(polygon, plane);
    for (std::size_t index = 2; index < polygon.size(); ++index) {
        project(camera, {polygon[0], polygon[index - 1], polygon[index]}, source, out);
    }
}

}  // namespace sinew::render
