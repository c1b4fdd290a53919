#pragma once

#include "check/diff/compared_character.hpp"
#include "geometry/nearest_surface.hpp"

namespace sinew {

/// Some instances as one list of triangles, and the places on those from which to measure.
struct SampledSurface {
    using Corners = NearestSurface::Corners;

    /// A corner, the middle of an edge or the centre of a triangle: the mean of one to three
    /// points.
    struct Probe {
        Corners points{};
        Index count = 0;

        [[nodiscard]] Vec3 position(std::span<const Vec3> all) const {
            Vec3 sum = all[points[0]];
            for (Index at = 1; at < count; ++at) sum += all[points[at]];
            return sum * (1.0 / count);
        }
    };

    SampledSurface(const Character& owner, std::vector<Index> shown);

    /// All the points of the instances in turn, in the world.
    [[nodiscard]] std::vector<Vec3> positions(const PosedSkeleton& skeleton) const;
    /// For each probe, its part of the area.
    [[nodiscard]] std::vector<double> probe_areas(std::span<const Vec3> points) const;
    [[nodiscard]] ComparedCharacter::InstancePoint source_of(Index point) const;

    const Character& character;
    std::vector<Index> instances;
    std::size_t point_count = 0;
    std::vector<Corners> triangles;
    std::vector<Probe> probes;
    std::vector<std::array<Index, 7>> probes_of;  ///< For each triangle: corners, edges, centre.
};

}  // namespace sinew
