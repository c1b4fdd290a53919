#pragma once

#include "sinew/runtime/blend_space.hpp"

namespace sinew::runtime {

/// Triangles between places that all differ, for interpolating linearly. Places on one line give
/// only edges.
class Triangulation {
public:
    /// There is at least one.
    explicit Triangulation(std::span<const Float2> places);

    /// As `BlendSpace::shares`.
    [[nodiscard]] std::array<BlendSpace::Weight, 3> weights(Float2 parameter) const;

private:
    struct Place {
        double x = 0, y = 0;
    };
    using Edge = std::array<std::uint32_t, 2>;
    using Triangle = std::array<std::uint32_t, 3>;

    /// Twice the area, which is positive if they are counter-clockwise.
    static double area(const Place& a, const Place& b, const Place& c);

    [[nodiscard]] Place scaled(Float2 place) const;
    /// How far along an edge its nearest point to a place is, and the square of their distance.
    [[nodiscard]] std::pair<double, double> nearest_on(const Edge& edge, const Place& place) const;
    [[nodiscard]] std::array<double, 3> barycentric(const Triangle& triangle,
                                                    const Place& place) const;
    [[nodiscard]] bool is_clear(const Edge& edge) const;
    void add_edges();
    void add_triangles();

    Place low_;
    Place size_;  ///< The axes have units of their own, so each is scaled to run from 0 to 1.
    std::vector<Place> places_;
    std::vector<Edge> edges_;
    std::vector<Triangle> triangles_;
};

}  // namespace sinew::runtime
