#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sinew/model/basics.hpp"

namespace sinew {

/// The shares of a triangle's corners in its nearest place to `position`.
Vec3 nearest_shares(const std::array<Vec3, 3>& corners, const Vec3& position);

/// Finds the nearest place on some triangles. Any number of threads may ask at once.
class NearestSurface {
public:
    using Corners = std::array<Index, 3>;

    /// `triangles` index `points`, and must not be none. `points` must outlive this.
    NearestSurface(std::span<const Vec3> points, std::vector<Corners> triangles);
    ~NearestSurface();

    struct Place {
        Corners points{};
        Vec3 shares{0.0};  ///< Of each of `points`. They total 1.
        Vec3 normal{0.0};  ///< Of the triangle, or zero if it has no area.
        double distance = 0;

        /// Mixes what is known at the points.
        [[nodiscard]] Vec3 of(std::span<const Vec3> values) const {
            return values[points[0]] * shares.x + values[points[1]] * shares.y +
                   values[points[2]] * shares.z;
        }
    };

    /// Where two surfaces touch, the one wins that faces along `normal` and goes on to `beside`.
    [[nodiscard]] Place nearest(const Vec3& position, const Vec3& normal,
                                const std::optional<Vec3>& beside = {}) const;

private:
    struct Tree;
    struct Search;
    std::unique_ptr<Tree> tree_;
};

}  // namespace sinew
