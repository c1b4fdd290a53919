#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "render/clipping.hpp"

namespace sinew::render {

inline constexpr std::size_t sample_count = 8;

/// Where a pixel is tested, in sixteenths from its top left corner. No two samples share a row or
/// a column, so an edge that is nearly level or upright still gets nine shades.
inline constexpr std::array<std::array<int, 2>, sample_count> sample_places{
    {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}}};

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
[[nodiscard]] Vec2 centroid(Coverage coverage);

/// Whole pixels, from `first` up to but not including `end`.
struct Range {
    int first = 0;
    int end = 0;
};

[[nodiscard]] Range rows_of(const ScreenTriangle& triangle);

/// A place on a source triangle as barycentric weights, and their change from pixel to pixel.
struct Fragment {
    Vec3f weights;
    Vec3f per_column;
    Vec3f per_row;
};

/// Finds the samples that a triangle covers. A sample exactly on an edge belongs to the triangle
/// on its right, or below it if the edge is level, so neighbours leave no crack and no overlap.
class Raster {
public:
    explicit Raster(const ScreenTriangle& triangle);

    /// Calls `visit(x, y, coverage)` for each pixel in which a sample is covered.
    template <class Visit>
    void scan(int width, Range rows, Visit visit) const {
        for (int y = std::max(rows.first, rows_.first); y < std::min(rows.end, rows_.end); ++y) {
            const Range columns = columns_at(y, width);
            for (int x = columns.first; x < columns.end; ++x) {
                const Coverage coverage = coverage_at(x, y);
                if (coverage != 0) visit(x, y, coverage);
            }
        }
    }

    /// One over the depth: 1 at the near plane, and 0 at infinity.
    [[nodiscard]] float nearness_at(Vec2 pixels) const {
        const Vec2 offset = pixels - origin_;
        return static_cast<float>(nearness_.x * offset.x + nearness_.y * offset.y + nearness_.z);
    }

    /// Corrected for perspective.
    [[nodiscard]] Fragment fragment_at(Vec2 pixels) const;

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
    [[nodiscard]] Range columns_at(int y, int width) const;
    [[nodiscard]] Coverage coverage_at(int x, int y) const;

    std::array<Edge, 3> edges_;
    Range rows_;
    Vec2 origin_;
    /// Each takes `(x, y, 1)`, in pixels from `origin_`.
    Mat3 weights_over_depth_{};
    Vec3 nearness_{};
};

}  // namespace sinew::render
