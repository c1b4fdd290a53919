#include "runtime/triangulation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sinew::runtime {
namespace {

/// A place this near an edge is on it. Places are floats, and often meant to be in line.
constexpr double on_edge = 1e-6;

}  // namespace

Triangulation::Triangulation(std::span<const Float2> places) {
    const auto [left, right] = std::ranges::minmax(places, {}, &Float2::x);
    const auto [bottom, top] = std::ranges::minmax(places, {}, &Float2::y);
    low_ = {left.x, bottom.y};
    size_ = {right.x - low_.x, top.y - low_.y};
    for (const Float2& place : places) places_.push_back(scaled(place));
    add_edges();
    add_triangles();
}

double Triangulation::area(const Place& a, const Place& b, const Place& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

Triangulation::Place Triangulation::scaled(Float2 place) const {
    const auto along = [](double value, double low, double size) {
        return size > 0 ? std::clamp(((std::isnan(value) ? 0 : value) - low) / size, -1e3, 1e3) : 0;
    };
    return {along(place.x, low_.x, size_.x), along(place.y, low_.y, size_.y)};
}

std::pair<double, double> Triangulation::nearest_on(const Edge& edge, const Place& place) const {
    const Place& from = places_[edge[0]];
    const Place way{places_[edge[1]].x - from.x, places_[edge[1]].y - from.y};
    const Place offset{place.x - from.x, place.y - from.y};
    const double square = way.x * way.x + way.y * way.y;
    const double share =
        square > 0 ? std::clamp((offset.x * way.x + offset.y * way.y) / square, 0.0, 1.0) : 0;
    const Place miss{offset.x - way.x * share, offset.y - way.y * share};
    return {share, miss.x * miss.x + miss.y * miss.y};
}

std::array<double, 3> Triangulation::barycentric(const Triangle& triangle,
                                                 const Place& place) const {
    const Place& a = places_[triangle[0]];
    const Place& b = places_[triangle[1]];
    const Place& c = places_[triangle[2]];
    const double whole = area(a, b, c);
    return {area(place, b, c) / whole, area(a, place, c) / whole, area(a, b, place) / whole};
}

/// Whether it passes through no place, and crosses no edge.
bool Triangulation::is_clear(const Edge& edge) const {
    for (const Place& place : places_) {
        const auto [share, square] = nearest_on(edge, place);
        const bool is_end = &place == &places_[edge[0]] || &place == &places_[edge[1]];
        if (!is_end && share > 0 && share < 1 && square < on_edge * on_edge) return false;
    }
    const auto separates = [&](const Edge& line, const Edge& ends) {
        const auto side = [&](std::uint32_t end) {
            return area(places_[line[0]], places_[line[1]], places_[end]);
        };
        return side(ends[0]) * side(ends[1]) < -on_edge * on_edge * on_edge * on_edge;
    };
    return std::ranges::none_of(edges_, [&](const Edge& other) {
        return separates(edge, other) && separates(other, edge);
    });
}

/// The greedy triangulation: shortest edges first. Unlike Delaunay's, it has no special case for
/// four places on a circle, which every grid has.
void Triangulation::add_edges() {
    std::vector<std::pair<double, Edge>> candidates;
    for (std::uint32_t to = 0; to < places_.size(); ++to) {
        for (std::uint32_t from = 0; from < to; ++from)
            candidates.emplace_back(nearest_on({from, from}, places_[to]).second, Edge{from, to});
    }
    std::ranges::sort(candidates);
    for (const auto& [square, edge] : candidates) {
        if (is_clear(edge)) edges_.push_back(edge);
    }
    std::ranges::sort(edges_);
}

void Triangulation::add_triangles() {
    for (const auto& [a, b] : edges_) {
        for (std::uint32_t c = b + 1; c < places_.size(); ++c) {
            const Triangle triangle{a, b, c};
            const auto is_inside = [&](const Place& place) {
                return std::ranges::min(barycentric(triangle, place)) > on_edge * on_edge;
            };
            if (std::ranges::binary_search(edges_, Edge{a, c}) &&
                std::ranges::binary_search(edges_, Edge{b, c}) &&
                area(places_[a], places_[b], places_[c]) != 0 &&
                std::ranges::none_of(places_, is_inside))
                triangles_.push_back(triangle);
        }
    }
}

std::array<BlendSpace::Weight, 3> Triangulation::weights(Float2 parameter) const {
    const auto share = [](std::uint32_t point, double weight) {
        return BlendSpace::Weight{point, static_cast<float>(weight)};
    };
    const Place place = scaled(parameter);
    for (const Triangle& triangle : triangles_) {
        const std::array<double, 3> corners = barycentric(triangle, place);
        if (std::ranges::min(corners) >= 0) {
            return {share(triangle[0], corners[0]), share(triangle[1], corners[1]),
                    share(triangle[2], corners[2])};
        }
    }
    std::array<BlendSpace::Weight, 3> nearest{share(0, 1)};
    double least = std::numeric_limits<double>::infinity();
    for (const Edge& edge : edges_) {
        const auto [along, square] = nearest_on(edge, place);
        if (square >= least) continue;
        least = square;
        nearest = {share(edge[0], 1 - along), share(edge[1], along)};
    }
    return nearest;
}

}  // namespace sinew::runtime
