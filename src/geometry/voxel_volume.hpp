#pragma once

#include <array>
#include <span>
#include <vector>

#include "sinew/model/basics.hpp"

namespace sinew {

/// The cells of a regular grid that are on or inside a surface, which may be open, cut through
/// itself, or come in many shells. Their number is bounded, however many triangles there are.
class VoxelVolume {
public:
    using Cell = glm::ivec3;

    /// `triangles` index `points`, and have some extent.
    VoxelVolume(std::span<const Vec3> points, std::span<const std::array<Index, 3>> triangles);

    [[nodiscard]] double cell_size() const { return cell_size_; }
    [[nodiscard]] std::size_t size() const { return cells_.size(); }

    /// The number of the solid voxel at a place, or `no_index`.
    [[nodiscard]] Index voxel_at(const Vec3& place) const;
    [[nodiscard]] Vec3 centre(Index voxel) const {
        return origin_ + (Vec3(cells_[voxel]) + 0.5) * cell_size_;
    }

    /// How far a place is from the outside, or 0 if it is outside.
    [[nodiscard]] double depth_at(const Vec3& place) const;

    struct Ascent {
        double distance = 0;
        double gain = 0;  ///< In depth, beyond half of the distance.
    };
    /// How far to go in a unit direction before the depth stops rising steeply: to the medial axis.
    [[nodiscard]] Ascent ascend(const Vec3& start, const Vec3& direction) const;

    /// Calls `visit` with each solid voxel of the 26 around one, and the distance to it.
    template <class Visit>
    void for_each_neighbour(Index voxel, const Visit& visit) const {
        const Index* own = &numbers_[offset_of(cells_[voxel])];
        for (const auto& [offset, distance] : steps_) {
            if (own[offset] != no_index) visit(own[offset], distance);
        }
    }

private:
    void fill(std::span<const Vec3> points, std::span<const std::array<Index, 3>> triangles,
              double cell_size);
    void measure_depths();
    [[nodiscard]] std::size_t offset_of(const Cell& cell) const {
        return (static_cast<std::size_t>(cell.z) * sides_.y + cell.y) * sides_.x + cell.x;
    }

    Vec3 origin_{0.0};
    double cell_size_ = 1;
    Cell sides_{0};               ///< The outermost cells are empty.
    std::vector<Index> numbers_;  ///< For each cell of the grid.
    std::vector<Cell> cells_;     ///< For each solid voxel.
    std::vector<double> depths_;  ///< Likewise.
    std::vector<std::pair<std::ptrdiff_t, double>> steps_;
};

}  // namespace sinew
