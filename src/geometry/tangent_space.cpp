#include "geometry/tangent_space.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include <meshoptimizer.h>

#include "model/math.hpp"
#include "sinew/geometry/triangles.hpp"

namespace sinew {
namespace {

/// The part of `vector` that is perpendicular to `normal`, at unit length or else zero.
Vec3 direction_in_plane(const Vec3& vector, const Vec3& normal) {
    const Vec3 part = vector - normal * glm::dot(normal, vector);
    // A normal in single precision leaves a trace of a vector that is parallel to it.
    return glm::length(part) > 1e-6 * glm::length(vector) ? unit_or(part, Vec3(0)) : Vec3(0);
}

/// At unit length. One that cannot make a frame with the normal gives way to one that can.
Vec4f usable_tangent(const Vec4f& sum, const Vec3& normal) {
    Vec3 tangent(sum);
    if (glm::length(glm::cross(tangent, normal)) < 1e-4)
        tangent =
            direction_in_plane(std::abs(normal.x) < 0.9 ? Vec3(1, 0, 0) : Vec3(0, 1, 0), normal);
    return {Vec3f(glm::normalize(tangent)), sum.w > 0 ? 1.0F : -1.0F};
}

/// A normal map is baked against these tangents, so each choice here is MikkTSpace's own.
///
/// A *wedge* is a corner of a triangle: number `3 * triangle + i`. A *vertex* stands for the wedges
/// that agree in position, normal and UV, whatever their points. A *fan* is the wedges of a vertex
/// that are joined by edges and have UVs of one handedness. Each fan has one tangent.
class TangentSolver {
public:
    TangentSolver(const Mesh& mesh, std::span<const Vec2f> uvs)
        : mesh_(mesh), uvs_(uvs), triangles_(triangulate(mesh)) {}

    std::vector<Vec4f> run() {
        for_each_quad([&](Index first) { split_quad(first); });
        weld();
        for (Index triangle = 0; triangle < triangles_.size(); ++triangle)
            gradients_.push_back(gradient_of(triangle));
        for_each_quad([&](Index first) { agree_on_handedness(first); });
        link_edges();
        fan_of_.assign(vertex_of_.size(), no_index);
        for (Index wedge = 0; wedge < fan_of_.size(); ++wedge) {
            if (fan_of_[wedge] == no_index && gradients_[wedge / 3].has_direction) grow_fan(wedge);
        }
        std::vector<Vec4f> tangents = corner_tangents();
        for_each_quad([&](Index first) { fill_collapsed_corner(first, tangents); });
        for (Index corner = 0; corner < tangents.size(); ++corner)
            tangents[corner] = usable_tangent(tangents[corner], mesh_.normals[corner]);
        return tangents;
    }

private:
    /// How a triangle's UVs lie on it.
    struct Gradient {
        Vec3 along_u{0};
        double uv_area = 0;          ///< Doubled, and negative if the UVs are mirrored.
        float sign = 0;              ///< Of the bitangent, or 0 until a neighbour decides it.
        bool has_direction = false;  ///< Otherwise it joins any fan, and adds nothing to it.
        bool is_degenerate = false;  ///< Two corners are in one place. It joins no fan.
    };

    static Index next(Index wedge) { return wedge % 3 == 2 ? wedge - 2 : wedge + 1; }
    static Index previous(Index wedge) { return next(next(wedge)); }

    [[nodiscard]] Index corner_of(Index wedge) const {
        return triangles_[wedge / 3].corners[wedge % 3];
    }

    /// In single precision, in which other programs decide what is equal.
    [[nodiscard]] Vec3f position(Index corner) const {
        return mesh_.points[mesh_.faces.items()[corner]];
    }

    [[nodiscard]] Vec3 edge(Index from, Index to) const {
        return Vec3(position(corner_of(to))) - Vec3(position(corner_of(from)));
    }

    /// Calls `visit` with the first of the two triangles of each quad.
    template <class Visit>
    void for_each_quad(const Visit& visit) const {
        for (Index first = 0; first + 1 < triangles_.size(); ++first) {
            const Index face = triangles_[first].face;
            if (triangles_[first + 1].face == face && mesh_.faces[face].size() == 4) visit(first);
        }
    }

    /// Along the diagonal that is shorter in UV space, or else in the mesh's, so that the order of
    /// the corners does not matter.
    void split_quad(Index first) {
        const Index a = mesh_.faces.start(triangles_[first].face);
        const auto squared_lengths = [&](Index from) {
            const Vec2f uv = uvs_[from + 2] - uvs_[from];
            const Vec3f span = position(from + 2) - position(from);
            return std::pair(glm::dot(uv, uv), glm::dot(span, span));
        };
        const bool cuts_from_first = squared_lengths(a) <= squared_lengths(a + 1);
        triangles_[first].corners = {a, a + 1, cuts_from_first ? a + 2 : a + 3};
        triangles_[first + 1].corners = {cuts_from_first ? a : a + 1, a + 2, a + 3};
    }

    void weld() {
        struct Key {
            Vec3f position;
            Vec3f normal;
            Vec2f uv;
        };
        std::vector<Key> keys(3 * triangles_.size());
        for (Index wedge = 0; wedge < keys.size(); ++wedge) {
            const Index corner = corner_of(wedge);
            // Keys are compared by their bits, and adding zero turns -0 into 0.
            keys[wedge] = {position(corner) + 0.0F, mesh_.normals[corner] + 0.0F,
                           uvs_[corner] + 0.0F};
        }
        vertex_of_.resize(keys.size());
        meshopt_generateVertexRemap(vertex_of_.data(), nullptr, keys.size(), keys.data(),
                                    keys.size(), sizeof(Key));
    }

    [[nodiscard]] Gradient gradient_of(Index triangle) const {
        const Index wedge = 3 * triangle;
        const Vec3 first = edge(wedge, wedge + 1);
        const Vec3 second = edge(wedge, wedge + 2);
        if (first == Vec3(0) || second == Vec3(0) || first == second)
            return {.is_degenerate = true};
        const Vec2 first_uv = uvs_[corner_of(wedge + 1)] - uvs_[corner_of(wedge)];
        const Vec2 second_uv = uvs_[corner_of(wedge + 2)] - uvs_[corner_of(wedge)];
        const double area = first_uv.x * second_uv.y - first_uv.y * second_uv.x;
        // The derivatives of position by U and by V, times the area.
        const Vec3 by_u = second_uv.y * first - first_uv.y * second;
        const Vec3 by_v = first_uv.x * second - second_uv.x * first;
        if (area == 0 || by_u == Vec3(0) || by_v == Vec3(0)) return {.uv_area = area};
        return {unit_or(by_u / area, Vec3(0)), area, area > 0 ? 1.0F : -1.0F, true};
    }

    /// Where a quad's UVs fold over, its larger half decides.
    void agree_on_handedness(Index first) {
        Gradient& one = gradients_[first];
        Gradient& other = gradients_[first + 1];
        if (!one.has_direction || !other.has_direction) return;
        one.sign = other.sign =
            std::abs(one.uv_area) >= std::abs(other.uv_area) ? one.sign : other.sign;
    }

    /// Pairs the edges that run between the same vertices in opposite directions, in their order.
    void link_edges() {
        // Its vertices, lower first; whether it runs downwards; and the wedge that it starts from.
        std::vector<std::tuple<std::pair<Index, Index>, bool, Index>> sides;
        sides.reserve(vertex_of_.size());
        for (Index wedge = 0; wedge < vertex_of_.size(); ++wedge) {
            const Index from = vertex_of_[wedge];
            const Index to = vertex_of_[next(wedge)];
            if (!gradients_[wedge / 3].is_degenerate)
                sides.emplace_back(std::minmax(from, to), from > to, wedge);
        }
        std::ranges::sort(sides);
        opposite_.assign(vertex_of_.size(), no_index);
        std::size_t waiting = 0;
        for (const auto& [ends, is_downward, wedge] : sides) {
            while (std::get<0>(sides[waiting]) < ends) ++waiting;
            const auto& [other_ends, is_other_downward, other] = sides[waiting];
            if (!is_downward || is_other_downward) continue;
            opposite_[wedge] = other;
            opposite_[other] = wedge;
            ++waiting;
        }
    }

    /// Its triangle's tangent, weighted by its angle as seen along the normal.
    [[nodiscard]] Vec3 share_of(Index wedge) const {
        const Vec3 normal = mesh_.normals[corner_of(wedge)];
        const double cosine = glm::dot(direction_in_plane(edge(wedge, next(wedge)), normal),
                                       direction_in_plane(edge(wedge, previous(wedge)), normal));
        return direction_in_plane(gradients_[wedge / 3].along_u, normal) *
               std::acos(std::clamp(cosine, -1.0, 1.0));
    }

    /// Walks round the seed's vertex, one way and then the other.
    void grow_fan(Index seed) {
        const float sign = gradients_[seed / 3].sign;
        Vec3 sum(0);
        const auto join = [&](Index wedge) {
            float& own_sign = gradients_[wedge / 3].sign;
            if (fan_of_[wedge] != no_index || own_sign == -sign) return false;
            own_sign = sign;
            fan_of_[wedge] = static_cast<Index>(fans_.size());
            sum += share_of(wedge);
            return true;
        };
        join(seed);
        Index side = opposite_[seed];
        while (side != no_index && join(next(side))) side = opposite_[next(side)];
        side = opposite_[previous(seed)];
        while (side != no_index && join(side)) side = opposite_[previous(side)];
        fans_.emplace_back(Vec3f(glm::length(sum) > 1e-5 ? glm::normalize(sum) : Vec3(0)), sign);
    }

    /// A corner in several triangles takes the mean of its fans. One that is only in degenerate
    /// triangles takes the first fan of its vertex.
    [[nodiscard]] std::vector<Vec4f> corner_tangents() const {
        std::vector<Vec4f> tangents(mesh_.corner_count(), Vec4f(0));
        std::vector<Index> first_fan(vertex_of_.size(), no_index);
        for (Index wedge = 0; wedge < fan_of_.size(); ++wedge) {
            if (fan_of_[wedge] == no_index) continue;
            const Vec4f& fan = fans_[fan_of_[wedge]];
            Vec4f& tangent = tangents[corner_of(wedge)];
            tangent = {Vec3f(tangent) + Vec3f(fan), fan.w};
            if (first_fan[vertex_of_[wedge]] == no_index)
                first_fan[vertex_of_[wedge]] = fan_of_[wedge];
        }
        for (Index wedge = 0; wedge < fan_of_.size(); ++wedge) {
            Vec4f& tangent = tangents[corner_of(wedge)];
            const Index fan = first_fan[vertex_of_[wedge]];
            if (tangent.w == 0 && gradients_[wedge / 3].is_degenerate && fan != no_index)
                tangent = fans_[fan];
        }
        return tangents;
    }

    /// In a quad that has collapsed to a triangle, the spare corner follows the one that it is on.
    void fill_collapsed_corner(Index first, std::vector<Vec4f>& tangents) const {
        if (gradients_[first].is_degenerate == gradients_[first + 1].is_degenerate) return;
        const auto& [corners, face] =
            triangles_[gradients_[first].is_degenerate ? first + 1 : first];
        Index spare = mesh_.faces.start(face);
        while (std::ranges::count(corners, spare) > 0) ++spare;
        for (const Index corner : corners) {
            if (position(corner) == position(spare)) tangents[spare] = tangents[corner];
        }
    }

    const Mesh& mesh_;
    std::span<const Vec2f> uvs_;
    std::vector<Triangle> triangles_;
    std::vector<Gradient> gradients_;
    std::vector<Vec4f> fans_;
    // For each wedge:
    std::vector<Index> vertex_of_;
    std::vector<Index> opposite_;  ///< The wedge whose edge runs back along its own, if any.
    std::vector<Index> fan_of_;
};

}  // namespace

std::vector<Vec4f> mikktspace_tangents(const Mesh& mesh, std::span<const Vec2f> uvs) {
    return mesh.faces.empty() ? std::vector<Vec4f>() : TangentSolver(mesh, uvs).run();
}

}  // namespace sinew
