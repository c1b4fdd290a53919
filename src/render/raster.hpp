#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "render/clipping.hpp"

namespace sinew::render {

inline constexpr std::size_t sample_count = 4;

/// Where a pixel is tested, in sixteenths from its top left corner. No two samples share a row or
/// a column, so an edge that is nearly level or upright still gets five shades.
inline constexpr std::array<std::array<int, 2>, sample_count> sample_places{
    {{6, 2}, {14, 6}, {2, 10}, {10, 14}}};

/// One bit for each sample of a pixel.
using Coverage = unsigned;
inline constexpr Coverage full_coverage = (1U << sample_count) - 1;

inline bool covers(Coverage coverage, std::size_t sample) {
    return ((coverage >> sample) & 1U) != 0;
}

/// In pixels from the pixel's top left corner.
inline Vec2 sample_offset(std::size_t sample) {
    return Vec2(sample_places[sample][0], sample_places[sample][1]) / 16.0;
}

/// The mean offset of the covered samples. Unlike the pixel's centre, it is inside the triangle.
[[nodiscard]] inline Vec2 centroid(Coverage coverage) {
    static constexpr auto table = [] {
        std::array<std::array<double, 2>, full_coverage + 1> means{};
        for (Coverage set = 1; set <= full_coverage; ++set) {
            for (std::size_t at = 0; at < 2 * sample_count; ++at)
                means[set][at % 2] += (set >> at / 2 & 1U) * sample_places[at / 2][at % 2] /
                                      (16.0 * std::popcount(set));
        }
        return means;
    }();
    return {table[coverage][0], table[coverage][1]};
}

/// Whole pixels, from `first` up to but not including `end`.
struct Range {
    int first = 0;
    int end = 0;

    /// The part that is among `count` pixels from `start`, counted from there.
    [[nodiscard]] Range within(int start, int count) const {
        return {std::max(first - start, 0), std::min(end - start, count)};
    }
};

/// The columns (0) or rows (1) that a triangle may cover.
[[nodiscard]] inline Range range_of(const ScreenTriangle& triangle, int axis) {
    const auto& [a, b, c] = triangle.corners;
    return {std::min({a[axis], b[axis], c[axis]}) / subpixels,
            std::max({a[axis], b[axis], c[axis]}) / subpixels + 1};
}

/// Finds the samples that a triangle covers. A sample exactly on an edge belongs to the triangle
/// on its right, or below it if the edge is level, so neighbours leave no crack and no overlap.
class Raster {
public:
    explicit Raster(const ScreenTriangle& triangle);

    /// Calls `visit(x, y, coverage)` for each pixel in which a sample is covered.
    template <class Visit>
    void scan(Range columns, Range rows, Visit visit) const {
        for (int y = std::max(rows.first, rows_.first); y < std::min(rows.end, rows_.end); ++y) {
            const Range own = columns_at(y, columns);
            for (int x = own.first; x < own.end; ++x) {
                const Coverage coverage = coverage_at(x, y);
                if (coverage != 0) visit(x, y, coverage);
            }
        }
    }

    [[nodiscard]] Range columns() const { return columns_; }
    [[nodiscard]] Range rows() const { return rows_; }

    /// An edge's function at one sample of each pixel. It is negative outside, and holds for 32
    /// columns and rows.
    struct PixelEdge {
        std::int32_t value = 0;
        std::int32_t per_column = 0;
        std::int32_t per_row = 0;
    };

    // A step of a pixel is a whole multiple of `subpixels`, so dividing by that keeps every sign.
    [[nodiscard]] std::array<PixelEdge, 3> edges_from(glm::ivec2 pixel, std::size_t sample) const {
        const auto narrowed = [&](const Edge& edge) {
            constexpr std::int64_t far = 1 << 30;
            const std::int64_t value =
                edge.per_column * pixel.x + edge.per_row * pixel.y + edge.at_sample[sample];
            return PixelEdge{
                static_cast<std::int32_t>(std::clamp(value >> subpixel_bits, -far, far)),
                static_cast<std::int32_t>(edge.per_column >> subpixel_bits),
                static_cast<std::int32_t>(edge.per_row >> subpixel_bits)};
        };
        return {narrowed(edges_[0]), narrowed(edges_[1]), narrowed(edges_[2])};
    }

    /// One over the depth: 1 at the near plane, and 0 at infinity.
    [[nodiscard]] float nearness_at(Vec2 pixels) const {
        const Vec2 offset = pixels - origin_;
        return static_cast<float>(nearness_.x * offset.x + nearness_.y * offset.y + nearness_.z);
    }

    [[nodiscard]] Vec2f nearness_slope() const { return nearness_; }

    /// Takes `(x, y, 1)`, in pixels from `origin`, to the barycentric weights of the source
    /// triangle over the depth. Dividing those by their total corrects them for perspective.
    [[nodiscard]] Mat3 weights_over_depth_from(Vec2 origin) const {
        return {weights_over_depth_[0], weights_over_depth_[1],
                weights_over_depth_ * Vec3(origin - origin_, 1)};
    }

private:
    /// A linear function of the position that is negative outside the edge.
    struct Edge {
        std::int64_t per_column = 0;
        std::int64_t per_row = 0;
        std::array<std::int64_t, sample_count> at_sample{};  ///< In the picture's first pixel.
        std::int64_t least = 0;                              ///< Of `at_sample`.
        std::int64_t greatest = 0;
    };

    static Edge make_edge(glm::ivec2 from, glm::ivec2 to);
    [[nodiscard]] Range columns_at(int y, Range columns) const;
    [[nodiscard]] Coverage coverage_at(int x, int y) const;

    std::array<Edge, 3> edges_;
    Range columns_;
    Range rows_;
    Vec2 origin_;
    /// Each takes `(x, y, 1)`, in pixels from `origin_`.
    Mat3 weights_over_depth_{};
    Vec3 nearness_{};
};

}  // namespace sinew::render
