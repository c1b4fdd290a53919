#pragma once

#include "model/math.hpp"

namespace sinew {

/// A weighted sum of squared distances from planes, as a function of the offset `x` from some
/// place: `x·Ax + 2 b·x + c`. Single precision serves, since that place is near the planes.
/// Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997.
struct Quadric {
    Vec3f diagonal{0.0F};
    Vec3f across{0.0F};  ///< The rest of A: yz, zx and xy.
    Vec3f b{0.0F};
    float c = 0;

    /// Adds a plane through the place itself.
    void add_plane(const Vec3f& normal, float weight) {
        diagonal += normal * normal * weight;
        across += Vec3f(normal.y * normal.z, normal.z * normal.x, normal.x * normal.y) * weight;
    }

    [[nodiscard]] glm::mat3 a() const {
        return {{diagonal.x, across.z, across.y},
                {across.z, diagonal.y, across.x},
                {across.y, across.x, diagonal.z}};
    }

    /// The same function, of the offset from `place`.
    [[nodiscard]] Quadric about(const Vec3f& place) const {
        const Vec3f slope = a() * place + b;
        return {diagonal, across, slope, c + glm::dot(slope + b, place)};
    }

    Quadric operator+(const Quadric& other) const {
        return {diagonal + other.diagonal, across + other.across, b + other.b, c + other.c};
    }
};

}  // namespace sinew
