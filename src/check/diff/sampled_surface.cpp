#include "check/diff/sampled_surface.hpp"

#include "geometry/half_edges.hpp"
#include "sinew/geometry/triangles.hpp"

namespace sinew {

SampledSurface::SampledSurface(const Character& owner, std::vector<Index> shown)
    : character(owner), instances(std::move(shown)) {
    Rows<Index> faces;
    for (const Index instance : instances) {
        const Mesh& mesh = character.meshes[character.instances[instance].mesh];
        for (const Triangle& triangle : triangulate(mesh)) {
            Corners& points = triangles.emplace_back(triangle.corners);
            for (Index& point : points)
                point = static_cast<Index>(point_count) + mesh.faces.items()[point];
            faces.push_back(points);
        }
        point_count += mesh.points.size();
    }
    const auto add = [&](const Corners& points, Index count) {
        probes.push_back({points, count});
        return static_cast<Index>(probes.size() - 1);
    };
    std::vector<Index> probe_at(point_count, no_index);
    for (const Corners& points : triangles) {
        std::array<Index, 7>& own = probes_of.emplace_back();
        own.fill(add(points, 3));
        for (std::size_t at = 0; at < 3; ++at) {
            Index& probe = probe_at[points[at]];
            if (probe == no_index) probe = add({points[at]}, 1);
            own[at] = probe;
        }
    }
    const Rows<HalfEdge> edges = sorted_edges(faces);
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        const HalfEdge& first = edges[edge][0];
        const Index probe = add({faces.items()[first.from], faces.items()[first.to]}, 2);
        for (const HalfEdge& side : edges[edge]) probes_of[side.face][3 + side.from % 3] = probe;
    }
}

std::vector<Vec3> SampledSurface::positions(const PosedSkeleton& skeleton) const {
    std::vector<Vec3> all;
    all.reserve(point_count);
    for (const Index instance : instances) {
        const Surface surface = pose_surface(character, character.instances[instance],
                                             skeleton.pose, skeleton.world, Normals::skip);
        all.insert(all.end(), surface.points.begin(), surface.points.end());
    }
    return all;
}

std::vector<double> SampledSurface::probe_areas(std::span<const Vec3> points) const {
    // The seven-point rule that integrates cubics exactly over a triangle.
    constexpr std::array sixtieths{3, 3, 3, 8, 8, 8, 27};
    std::vector<double> areas(probes.size());
    for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
        const auto [a, b, c] = triangles[triangle];
        const double area =
            glm::length(glm::cross(points[b] - points[a], points[c] - points[a])) / 2;
        for (std::size_t at = 0; at < sixtieths.size(); ++at)
            areas[probes_of[triangle][at]] += area * sixtieths[at] / 60;
    }
    return areas;
}

ComparedCharacter::InstancePoint SampledSurface::source_of(Index point) const {
    for (const Index instance : instances) {
        const std::size_t count =
            character.meshes[character.instances[instance].mesh].points.size();
        if (point < count) return {instance, point};
        point -= static_cast<Index>(count);
    }
    return {};
}

}  // namespace sinew
