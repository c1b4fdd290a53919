#include "render/raster.hpp"

#include <bit>

namespace sinew::render {

Vec2 centroid(Coverage coverage) {
    if (coverage == full_coverage) return Vec2(0.5);
    Vec2 sum(0.0);
    for (std::size_t sample = 0; sample < sample_count; ++sample) {
        if (covers(coverage, sample)) sum += sample_offset(sample);
    }
    return sum / static_cast<double>(std::popcount(coverage));
}

Range rows_of(const ScreenTriangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    return {std::min({a.y, b.y, c.y}) / subpixels, std::max({a.y, b.y, c.y}) / subpixels + 1};
}

Raster::Raster(const ScreenTriangle& triangle)
    : edges_{make_edge(triangle.corners[0], triangle.corners[1]),
             make_edge(triangle.corners[1], triangle.corners[2]),
             make_edge(triangle.corners[2], triangle.corners[0])},
      rows_(rows_of(triangle)),
      origin_(Vec2(triangle.corners[0]) / double{subpixels}) {
    const Vec2 u = Vec2(triangle.corners[1]) / double{subpixels} - origin_;
    const Vec2 v = Vec2(triangle.corners[2]) / double{subpixels} - origin_;
    const double area = u.x * v.y - u.y * v.x;
    const Vec3 at_origin(triangle.weights_over_depth[0]);
    const Vec3 along_u = (Vec3(triangle.weights_over_depth[1]) - at_origin) / area;
    const Vec3 along_v = (Vec3(triangle.weights_over_depth[2]) - at_origin) / area;
    weights_over_depth_ = {along_u * v.y - along_v * u.y, along_v * u.x - along_u * v.x, at_origin};
    nearness_ = Vec3(1.0) * weights_over_depth_;  // The three weights total one.
}

Fragment Raster::fragment_at(Vec2 pixels) const {
    const Vec3 over_depth = weights_over_depth_ * Vec3(pixels - origin_, 1);
    const double depth = 1 / (over_depth.x + over_depth.y + over_depth.z);
    const Vec3 weights = over_depth * depth;
    // The derivative of a quotient.
    return {Vec3f(weights), Vec3f((weights_over_depth_[0] - weights * nearness_.x) * depth),
            Vec3f((weights_over_depth_[1] - weights * nearness_.y) * depth)};
}

Raster::Edge Raster::make_edge(glm::ivec2 from, glm::ivec2 to) {
    const std::int64_t per_x = from.y - to.y;
    const std::int64_t per_y = to.x - from.x;
    const bool owns_its_line = per_x > 0 || (per_x == 0 && per_y > 0);
    Edge edge{per_x * subpixels, per_y * subpixels};
    for (std::size_t sample = 0; sample < sample_count; ++sample) {
        const int x = sample_places[sample][0] * (subpixels / 16);
        const int y = sample_places[sample][1] * (subpixels / 16);
        edge.at_sample[sample] =
            per_x * (x - from.x) + per_y * (y - from.y) - (owns_its_line ? 0 : 1);
    }
    edge.least = *std::min_element(edge.at_sample.begin(), edge.at_sample.end());
    edge.greatest = *std::max_element(edge.at_sample.begin(), edge.at_sample.end());
    return edge;
}

Range Raster::columns_at(int y, int width) const {
    std::int64_t first = 0;
    std::int64_t end = width;
    for (const Edge& edge : edges_) {
        const std::int64_t best = edge.per_row * y + edge.greatest;  // In column 0.
        if (best < 0) {
            if (edge.per_column <= 0) return {};
            first = std::max(first, (edge.per_column - best - 1) / edge.per_column);
        } else if (edge.per_column < 0) {
            end = std::min(end, best / -edge.per_column + 1);
        }
    }
    return {static_cast<int>(std::min(first, end)), static_cast<int>(end)};
}

Coverage Raster::coverage_at(int x, int y) const {
    Coverage coverage = full_coverage;
    for (const Edge& edge : edges_) {
        const std::int64_t at_pixel = edge.per_column * x + edge.per_row * y;
        if (at_pixel + edge.least >= 0) continue;
        for (std::size_t sample = 0; sample < sample_count; ++sample) {
            coverage &= ~(static_cast<Coverage>(at_pixel + edge.at_sample[sample] < 0) << sample);
        }
    }
    return coverage;
}

}  // namespace sinew::render
