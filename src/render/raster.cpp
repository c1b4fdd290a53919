#include "render/raster.hpp"

namespace sinew::render {

Raster::Raster(const ScreenTriangle& triangle)
    : edges_{make_edge(triangle.corners[0], triangle.corners[1]),
             make_edge(triangle.corners[1], triangle.corners[2]),
             make_edge(triangle.corners[2], triangle.corners[0])},
      columns_(range_of(triangle, 0)),
      rows_(range_of(triangle, 1)),
      origin_(Vec2(triangle.corners[0]) / double{subpixels}) {
    const Vec2 u = Vec2(triangle.corners[1]) / double{subpixels} - origin_;
    const Vec2 v = Vec2(triangle.corners[2]) / double{subpixels} - origin_;
    const double over_area = 1 / (u.x * v.y - u.y * v.x);
    const Vec3 at_origin(triangle.weights_over_depth[0]);
    const Vec3 along_u = (Vec3(triangle.weights_over_depth[1]) - at_origin) * over_area;
    const Vec3 along_v = (Vec3(triangle.weights_over_depth[2]) - at_origin) * over_area;
    weights_over_depth_ = {along_u * v.y - along_v * u.y, along_v * u.x - along_u * v.x, at_origin};
    nearness_ = Vec3(1.0) * weights_over_depth_;  // The three weights total one.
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

Range Raster::columns_at(int y, Range columns) const {
    std::int64_t first = columns.first;
    std::int64_t end = columns.end;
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
